/* The scheduling problem as an integer program. doc/formats.md states it. */
#ifndef TRANSFORMS_SCHEDULE_MODEL_H
#define TRANSFORMS_SCHEDULE_MODEL_H

#include "transforms/schedule/problem.h"

#include <glpk.h>

struct model {
  const struct problem *problem;
  glp_prob *program; /* the caller deletes it */
  double unit;       /* of its times */
  /* Columns: */
  int makespan;
  int *start;
  int **runs_on; /* by task and processor; 0 where it never does */
};

/* It has the best schedules among those that end by `horizon`, if there are any. */
struct model build_model(const struct problem *problem, double horizon, double unit);

#endif
