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

/* Threads that do some of the tasks elsewhere. Of such a task, the cores only gather the results.
 */
struct weft_team;
struct weft_partners {
  const bool *is_remote; /* by task */
  const int *awaited;    /* by task: the calls of weft_release_task() that must come first */
  void (*start)(struct weft_partners *partners, struct weft_team *team);
  void (*stop)(struct weft_partners *partners);
  bool (*may_run)(struct weft_partners *partners, int task); /* if not, it is skipped */
  void (*gather)(struct weft_partners *partners, int piece);
  void (*note_finished)(struct weft_partners *partners, int task);
};

struct weft_execution {
  const struct weft_graph *graph;
  const struct weft_load *loads;
  void *context;
  struct weft_partners *partners; /* or NULL */
  int thread_count;
  int first_errno;
  struct weft_cut *cuts;           /* of each task */
  struct weft_piece_state *pieces; /* of each piece */
  long long *nanoseconds;          /* for each thread, of each piece; NULL unless they are timed */
};

static inline bool weft_is_remote(const struct weft_execution *execution, int task) {
  return execution->partners && execution->partners->is_remote[task];
}

/* weft_run_tasks(), with partners if there are any. */
bool weft_execute_tasks(struct weft_run *run, const struct weft_graph *graph,
                        const struct weft_load *loads, void *context,
                        struct weft_partners *partners);

#endif
