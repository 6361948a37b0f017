/* The times of instrumented task regions, which go to $WEFT_PROFILE at exit. */
#ifndef WEFT_RUNTIME_PROFILE_TASKS_H
#define WEFT_RUNTIME_PROFILE_TASKS_H

#include "runtime/tasks/execution.h"

/* Adds a finished execution that was timed. */
void weft_add_to_profile(const char *region, const struct weft_execution *execution);

/* In nanoseconds, summed over the GPUs. */
struct weft_gpu_times {
  atomic_ullong *kernels; /* by piece; 0 for one that ran on the cores */
  atomic_ullong copying, copied_bytes;
};

/* A region that is timed runs on its GPUs and on the cores by turns. */
bool weft_is_turn_of_gpus(const char *region, const struct weft_graph *graph);
void weft_add_gpus_to_profile(const char *region, const struct weft_graph *graph,
                              const struct weft_load *loads, const struct weft_gpu_times *times);

#endif
