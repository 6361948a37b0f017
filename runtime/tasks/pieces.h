/* Calls the program's pieces, and notes their errno and their times. */
#ifndef WEFT_RUNTIME_PIECES_H
#define WEFT_RUNTIME_PIECES_H

#include "runtime/tasks/execution.h"

/* One thread's view of an execution. It starts as zero but for the first two. */
struct weft_runner {
  const struct weft_execution *execution;
  int thread;
  int settled;    /* the pieces before this one are known to be done */
  uint64_t error; /* the last that one of those has */
};

void weft_run_part(struct weft_runner *runner, int task, int part);

/* Once all its parts have run. */
void weft_finish_task(struct weft_runner *runner, int task);

/* Once all tasks are finished: errno as the pieces would have left it in order. */
int weft_last_errno(const struct weft_execution *execution);

#endif
