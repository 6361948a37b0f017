/* What a task plan gains when the platform has GPUs. */
#ifndef TRANSFORMS_TASKS_GPU_PLAN_H
#define TRANSFORMS_TASKS_GPU_PLAN_H

#include "transforms/tasks/plan.h"

/* Bounds on bytes that a slice of a piece's trips touches; see <weft/cuda/tasks.h>. */
struct touch {
  const struct term *base;
  const struct range *bytes;
  int window; /* negative if a core touches them */
  bool is_read, is_written, exists, is_own;
  int64_t alignment;
  const struct term *stored; /* or NULL */
  struct memory_accesses accesses;
};

/* The accesses of a kernel to one array. */
struct device_array {
  const struct term *base, *array;
};

struct gpu_access {
  int window; /* negative in the kernel's own memory */
  bool is_aligned;
  bool is_count; /* a load of it gives 0, and a store adds atomically */
};

/* A loop whose trips are dealt out: the outermost to workers, or an inner one to a team's threads.
 */
struct dealt_loop {
  struct loop loop; /* with the kernel's own copy of the step */
  struct splitting splitting;
  struct parts parts;
  bool is_interleaved;  /* each takes every so-manieth trip, rather than a run of them */
  struct steps save;    /* first of all */
  struct steps rewind;  /* before each trip's `resume` */
  struct steps restore; /* before the merge */
};

/* Memory that is declared in the loop, or private to a part. */
struct own_memory {
  const struct given *given;
  const struct private_memory *private; /* NULL if it is declared */
  int64_t shared_bytes; /* 0 unless a block has it in shared memory, if it fits so many */
};

struct gpu_piece {
  struct {
    LIST(struct touch);
  } touches;
  bool has_effects; /* it stores, or calls code that Weft cannot see */

  /* Of a split loop: */
  const char *obstacle; /* why it cannot be a kernel */
  struct {
    LIST(struct dealt_loop);
  } team_loops; /* if there are any, a worker is a block */
  int threads;  /* of a block */
  bool sets_errno;

  /* Of one that is placed on GPUs: */
  struct {
    LIST(struct device_array);
  } windows;
  struct {
    LIST(struct own_memory);
  } memories;
  struct task_numbers needs; /* the tasks whose slots it reads */
  bool has_scratch;          /* private memory other than bins */
  struct dealt_loop outer;
  struct map accesses; /* struct gpu_access, by the kernel's step */
};

struct offload {
  struct edges edges;              /* between tasks, with the microseconds of their copies */
  double never;                    /* a cost that no schedule would pay */
  const struct given *first, *end; /* of a slice */
  struct lanes lanes;              /* beside the GPUs */
  int64_t least_work;              /* picoseconds */
};

static inline bool is_kernel(const struct piece *piece) {
  return piece->cluster->gpus.count;
}

#endif
