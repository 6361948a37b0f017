/* The times that an instrumented program measured. */
#ifndef ANALYZER_TASKS_PROFILE_H
#define ANALYZER_TASKS_PROFILE_H

#include "analyzer/base/diagnostic.h"

/* Means over the runs, of one piece on one thread. */
struct timing {
  double measured, estimated; /* in microseconds */
};

struct profiled_region {
  const char *name, *key; /* the key changes with the region's code */
  struct {
    LIST(struct timing);
  } pieces;
};

struct profile {
  const char *path;
  LIST(struct profiled_region);
};

/* NULL after a located error. */
const struct profile *read_profile(struct diagnostics *diagnostics, const struct file *file);

#endif
