/* A region's task graph and its schedule, for showing. Costs are in microseconds. */
#ifndef TRANSFORMS_TASKS_MODEL_H
#define TRANSFORMS_TASKS_MODEL_H

#include "transforms/schedule/schedule.h"

struct shown_task {
  const char *name; /* unique in its region */
  struct place place;
  double cost;
  bool is_split;
  int gpus; /* that run it */
};

struct shown_edge {
  int from, to;
  struct strings variables;
};

struct task_model {
  const char *name; /* of the region */
  struct place place;
  struct {
    LIST(struct shown_task);
  } tasks;
  struct {
    LIST(struct shown_edge);
  } edges;
  struct solution solution; /* in its graph, a split task is several */
  const char *guesses;      /* the trips that the costs assume, in words; or NULL */
  const char *why_serial;   /* NULL if the region is rewritten */
};

struct task_models {
  LIST(struct task_model);
};

#endif
