/* One run of a task graph on cores and GPUs. All of it is planned, and all its memory taken, before
 * any of it runs; tasks.c has the steps in order. */
#ifndef WEFT_RUNTIME_CUDA_JOB_H
#define WEFT_RUNTIME_CUDA_JOB_H

#include "runtime/base/spans.h"
#include "runtime/cuda/gpu.h"
#include "runtime/profile/tasks.h"
#include "runtime/tasks/execution.h"
#include "runtime/threads/wait.h"

#include <pthread.h>
#include <weft/cuda/tasks.h>

/* One launch of a piece's kernel. */
struct launch {
  int task, piece;
  struct driver *driver;
  struct weft_touch *touches;
  bool *marks; /* by window: whether its stores leave marks */
  struct weft_slice slice;
  struct weft_window *windows;
  size_t number, first_state; /* in its piece's harvest */
  int error;
  struct launch *next; /* in the order of the tasks */
};

struct moves {
  struct move *move;
  const struct moves *next;
};

/* A step of a GPU's, or a task as the GPUs see it. */
struct move {
  enum { MOVE_TASK, MOVE_UPLOAD, MOVE_CLEAR, MOVE_LAUNCH, MOVE_DOWNLOAD } kind;
  struct driver *driver;
  int task;
  struct launch *launch;
  struct weft_span span;
  bool overwrites;         /* device memory that another stream may still be using */
  bool is_marked;          /* only the marked bytes are to be stored */
  bool is_own;             /* the program cannot see them */
  uint8_t *bits, *landing; /* for the marks, on the device and on the host */

  const struct moves *needs, *tasks; /* what it waits for; the tasks that wait for it */
  size_t ticket;
  atomic_bool is_done;
  struct move *next; /* of its driver */
};

/* Device memory that stands for a span, aligned as that is. */
struct mirror {
  struct weft_span span;
  bool has_marks;
  char *memory;
  struct mirror *next;
};

/* The thread that drives one GPU. */
struct driver {
  struct job *job;
  struct weft_gpu *gpu;
  int number;
  struct move *first, *last;
  struct mirror *mirrors;
  pthread_t thread;
};

struct job {
  struct weft_partners partners;
  struct weft_offload offload;
  struct weft_arena arena;
  struct weft_block *block; /* for what comes back, other than the program's memory */
  const struct weft_placement *placement;
  const struct weft_load *loads;
  void *context;

  bool *is_remote;             /* by task */
  int *awaited;                /* by task */
  struct move *tasks;          /* by task */
  struct weft_touch **touches; /* by piece, of all its trips */
  struct weft_harvest *harvests;
  struct launch *launches;
  struct driver drivers[WEFT_GPU_LIMIT];
  int started_count;
  struct weft_gpu_times times; /* without kernels, nothing is timed */

  struct weft_team *team; /* of cores */
  struct weft_news news;  /* a move is done */
  atomic_bool may_start;
};

/* Zeroed memory until the job ends. Without it the offload fails. */
void *weft_job_allocate(struct job *job, size_t count, size_t size);

/* touches.c */
struct weft_span weft_span_of(const struct weft_touch *touch);
/* NULL, or why a kernel cannot make these touches. */
const char *weft_judge_touches(const struct weft_touch *touches, int count);

/* launches.c */
/* Returns how many GPUs the tasks could use; after 0, `reason` says why. */
int weft_choose_tasks(struct job *job, const char **reason);
bool weft_cut_launches(struct job *job);
bool weft_has_harvest(const struct job *job, int piece);

/* ledger.c */
bool weft_plan_moves(struct job *job);

/* mirrors.c */
bool weft_take_memory(struct job *job);
const struct mirror *weft_mirror_of(const struct driver *driver, uintptr_t address);
char *weft_on_device(const struct mirror *mirror, uintptr_t address);
long weft_marks_distance(const struct mirror *mirror);

/* drivers.c */
void weft_start_drivers(struct job *job);
void weft_stop_drivers(struct job *job);
void weft_complete_move(struct job *job, struct move *move);

#endif
