/* What the tests of task regions share. */
#ifndef WEFT_TESTS_RUNTIME_TASKS_SUPPORT_H
#define WEFT_TESTS_RUNTIME_TASKS_SUPPORT_H

#include "tests/runtime/support.h"

#include <weft/tasks.h>

#define NUMBERS(...) {(const int[]){__VA_ARGS__}, COUNT(((const int[]){__VA_ARGS__}))}

static const long SECOND = 1000000000000; /* in picoseconds */

static inline bool run_graph(const struct weft_graph *graph, const struct weft_load *loads,
                             void *context) {
  struct weft_run *const run = enter();
  return weft_leave(run, weft_run_tasks(run, graph, loads, context));
}

/* One split task, of up to three pieces. */
static inline bool run_loop(const struct weft_piece *pieces, int count,
                            const struct weft_load *loads, void *context) {
  const struct weft_task task = {.pieces = {(const int[]){0, 1, 2}, count}, .is_split = true};
  const struct weft_numbers lanes[] = {NUMBERS(0), NUMBERS(0)};
  return run_graph(&(struct weft_graph){pieces, &task, lanes, count, 1, 2, NULL}, loads, context);
}

#endif
