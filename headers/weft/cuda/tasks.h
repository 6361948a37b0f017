/* What a task region with kernels asks of libweft, beyond <weft/tasks.h>. */
#ifndef WEFT_CUDA_TASKS_H
#define WEFT_CUDA_TASKS_H

#include <weft/cuda/module.h>
#include <weft/cuda/slice.h>
#include <weft/pieces.h>

enum { WEFT_NO_WINDOW = -1 };

enum weft_touch_trait {
  WEFT_READS = 1,
  WEFT_WRITES = 2,
  WEFT_EXISTS = 4, /* all its bytes may be read, even those that the source would not read */
  WEFT_OWN = 8,    /* nothing needs it after the region */
};

/* Bounds on the bytes that some trips of a piece touch. */
struct weft_touch {
  const void *base;
  struct weft_range offsets;
  int window; /* the kernel's; without one, it is a core that touches them */
  unsigned traits;
  size_t alignment; /* that the kernel needs of the base */
  long stored;      /* so many are surely written, and no other touch counts them */
};

/* What all launches of a kernel left, in the order of their trips. */
struct weft_harvest {
  char *states, *parts;
  size_t state_count, part_count, stride;
};

struct weft_placed_piece {
  /* False if the trips may not run side by side this time. */
  bool (*touch)(void *context, long first, long end, struct weft_touch *touches);
  int touch_count;
  bool has_effects;

  /* The rest is for a kernel, whose argument starts with a slice and then its windows. */
  void (*pack)(void *context, void *argument); /* fills in what follows those */
  void (*gather)(void *context, const struct weft_harvest *harvest); /* may be NULL */
  struct weft_numbers needs; /* the tasks whose scalars pack() reads */
  int kernel, window_count, threads;
  size_t state_size;
  bool has_teams;   /* a worker is a block */
  bool has_parts;   /* it has private memory */
  bool has_scratch; /* each worker needs a part of its own */
  bool sets_errno;
};

/* A task on the cores has no GPUs. */
struct weft_placed_task {
  int first_gpu, gpu_count;
};

/* Kernel 0 of the module packs marks. */
struct weft_placement {
  const struct weft_graph *graph; /* for the cores alone */
  const struct weft_numbers *lanes;
  int lane_count;
  const struct weft_placed_piece *pieces;
  const struct weft_placed_task *tasks;
  long least_work; /* the picoseconds of a core that repay the trip to a GPU */
};

/* As weft_run_tasks(), which it turns to if the GPUs cannot do their part. */
bool weft_offload_tasks(struct weft_run *run, const struct weft_placement *placement,
                        const struct weft_module *module, const struct weft_load *loads,
                        void *context);

#define WEFT_SHARE(memory)                                                                         \
  ((struct weft_share){                                                                            \
      (long)(memory).start,                                                                        \
      weft_is_empty((memory).bytes) ? 0 : (memory).bytes.high - (memory).bytes.low + 1,            \
      (memory).bytes.low})

#endif
