/* What the command line asks of task graphs. */
#ifndef TRANSFORMS_TASKS_WISHES_H
#define TRANSFORMS_TASKS_WISHES_H

#include "analyzer/platform/platform.h"
#include "analyzer/tasks/profile.h"

enum { USUAL_GRAIN = 20 };

struct task_wishes {
  struct strings functions; /* each [FILE:]FUNCTION of --tasks */
  struct platform platform;
  int grain; /* the least microseconds of work that are worth sharing */
  bool instruments;
  bool wants_advice;             /* on functions that --tasks would help */
  const struct profile *profile; /* or NULL */
};

#endif
