/* An instrumented region, whose graph is gone by the time that the profile is written. */
#include "tests/runtime/tasks_support.h"

#include <sys/wait.h>
#include <unistd.h>

static void sleep_for_trips(void *context, void *part, long first, long end) {
  (void)context, (void)part;
  usleep(1000 * (end - first));
}

static void sleep_in_merge(void *context, char *parts, size_t count, size_t stride) {
  (void)context, (void)stride;
  memset(parts, 0, count);
  usleep(4000);
}

static void run_profiled(const char *key, const char *name, long picoseconds) {
  char *const copies[] = {strdup(key), strdup(name)};
  const struct weft_piece pieces[] = {{copies[1], sleep_for_trips, NULL},
                                      {"loop", sleep_for_trips, sleep_in_merge}};
  const struct weft_task tasks[] = {{.pieces = NUMBERS(0)},
                                    {.pieces = NUMBERS(1), .is_split = true}};
  const struct weft_numbers lanes[] = {NUMBERS(0, 1), NUMBERS(1)};
  const struct weft_load loads[] = {{1, -5, 0, 0}, {8, picoseconds, 0, 1}};
  CHECK(run_graph(&(struct weft_graph){pieces, tasks, lanes, 2, 2, 2, copies[0]}, loads, NULL));
  free(copies[0]);
  free(copies[1]);
}

/* profiled [fork]: with the argument, only a child exits in the usual way. */
int main(int argc, char **argv) {
  (void)argv;
  for (long turn = 1; turn <= 3; turn++)
    run_profiled("one", "\"a\\b\"\n caf\xe9 \xc3\xa9\xf0\x9f\x98\x80 \xed\xa0\x80\xc0\x80\xe2",
                 turn * 4525000);
  run_profiled("two", "", __LONG_MAX__);
  if (argc == 1 || fork() == 0)
    return 0;
  int status;
  CHECK(wait(&status) > 0 && status == 0);
  _exit(0);
}
