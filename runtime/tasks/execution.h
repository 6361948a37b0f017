/* The state of one call of weft_run_tasks(). */
#ifndef WEFT_RUNTIME_EXECUTION_H
#define WEFT_RUNTIME_EXECUTION_H

#include <stdatomic.h>
#include <weft/tasks.h>

/* How a task is cut. A serial one has one trip, in one part. */
struct weft_cut {
  long trips;
  long grain; /* parts start at multiples of it */
  long strip; /* the trips that one piece makes before the next takes its turn */
  int parts;
};

struct weft_piece_state {
  char *parts;
  size_t stride;
  _Atomic uint64_t error; /* 0, or the last value given to errno, below the rank of who gave it */
  atomic_bool is_done;
};

struct weft_execution {
  const struct weft_graph *graph;
  const struct weft_load *loads;
  void *context;
  int thread_count;
  int first_errno;
  struct weft_cut *cuts;           /* of each task */
  struct weft_piece_state *pieces; /* of each piece */
  long long *nanoseconds;          /* for each thread, of each piece; NULL unless they are timed */
};

#endif
