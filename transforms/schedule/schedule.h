/* Which processor runs each task of a graph, and when. */
#ifndef TRANSFORMS_SCHEDULE_SCHEDULE_H
#define TRANSFORMS_SCHEDULE_SCHEDULE_H

#include "analyzer/tasks/graph.h"

struct schedule {
  int *order;     /* every task, after those that it needs; each processor takes its own in turn */
  int *processor; /* by task, like the times */
  double *start, *finish;
  double makespan;
};

struct solution {
  const struct task_graph *graph;
  struct platform platform;
  struct schedule schedule;
  double lower_bound; /* it equals the makespan if that is proved the least */
};

/* The same input always gives the same solution: effort is counted in steps, never in seconds. */
struct solution schedule_tasks(struct arena *arena, const struct task_graph *graph,
                               struct platform platform);

/* Writes the integer program whose optimum is the least makespan, in the CPLEX LP format. */
enum { MODEL_TASK_LIMIT = 200 };
bool write_model(struct arena *arena, const struct solution *solution, const char *path);

#endif
