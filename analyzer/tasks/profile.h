/* The times that an instrumented program measured. */
#ifndef ANALYZER_TASKS_PROFILE_H
#define ANALYZER_TASKS_PROFILE_H

#include "analyzer/platform/timings.h"

/* Over the runs, of one piece on one thread or one GPU. The estimate is always of a core's time. */
struct mean {
  bool is_known;
  double measured, estimated; /* in microseconds */
};

struct timing {
  struct mean on_cores, on_gpus;
};

struct profiled_region {
  const char *name, *key; /* the key changes with the region's code */
  struct {
    LIST(struct timing);
  } pieces;
  double copied_bytes, copy_microseconds; /* to and from GPUs; 0 if none ran */
};

struct profile {
  const char *path;
  LIST(struct profiled_region);
  struct timings networks;
};

/* NULL after a located error. */
const struct profile *read_profile(struct diagnostics *diagnostics, const struct file *file);

#endif
