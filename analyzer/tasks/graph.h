/* A task graph with its costs, in any one unit of time. */
#ifndef ANALYZER_TASKS_GRAPH_H
#define ANALYZER_TASKS_GRAPH_H

#include "analyzer/platform/platform.h"

/* An edge costs nothing while its ends are on one processor. */
struct edge {
  int from, to;
  double handoff; /* between two cores */
  double copy;    /* to or from a GPU */
};

struct edges {
  LIST(struct edge);
};

struct task {
  const char *name;
  double on_core, on_gpu; /* the latter is infinite if it cannot run there */
  struct edges inputs, outputs;
};

struct task_numbers {
  LIST(int);
};

struct task_graph {
  struct task *tasks;
  int task_count, edge_count;
  int *order; /* each task comes after those that it needs */
};

void add_edge(struct arena *arena, struct task_graph *graph, struct edge edge);
/* Finds the graph's order. If there is none, returns the tasks of a cycle. */
struct task_numbers order_tasks(struct arena *arena, struct task_graph *graph);

static inline double task_cost(const struct task *task, struct platform platform, int processor) {
  return is_gpu(platform, processor) ? task->on_gpu : task->on_core;
}

static inline double edge_cost(const struct edge *edge, struct platform platform, int from,
                               int to) {
  if (from == to)
    return 0;
  return is_gpu(platform, from) || is_gpu(platform, to) ? edge->copy : edge->handoff;
}

#endif
