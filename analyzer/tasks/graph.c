#include "analyzer/tasks/graph.h"

void add_edge(struct arena *arena, struct task_graph *graph, struct edge edge) {
  APPEND(arena, &graph->tasks[edge.from].outputs, edge);
  APPEND(arena, &graph->tasks[edge.to].inputs, edge);
  graph->edge_count++;
}

/* Every task that still waits does so for another that waits, so walking back must go round. */
static struct task_numbers find_cycle(struct arena *arena, const struct task_graph *graph,
                                      const size_t *waiting) {
  int *next = NEW_ARRAY(arena, int, graph->task_count); /* plus 1 */
  int task = 0;
  while (!waiting[task])
    task++;
  for (bool is_closed = false; !is_closed;) {
    const struct edge *input = graph->tasks[task].inputs.items;
    while (!waiting[input->from])
      input++;
    is_closed = next[input->from];
    next[input->from] = task + 1;
    task = input->from;
  }
  struct task_numbers cycle = {0};
  do {
    APPEND(arena, &cycle, task);
    task = next[task] - 1;
  } while (task != cycle.items[0]);
  return cycle;
}

struct task_numbers order_tasks(struct arena *arena, struct task_graph *graph) {
  size_t *waiting = NEW_ARRAY(arena, size_t, graph->task_count);
  int *order = graph->order = NEW_ARRAY(arena, int, graph->task_count);
  int count = 0;
  for (int task = 0; task < graph->task_count; task++) {
    waiting[task] = graph->tasks[task].inputs.count;
    if (!waiting[task])
      order[count++] = task;
  }
  for (int done = 0; done < count; done++)
    EACH (edge, graph->tasks[order[done]].outputs)
      if (!--waiting[edge->to])
        order[count++] = edge->to;
  return count < graph->task_count ? find_cycle(arena, graph, waiting) : (struct task_numbers){0};
}
