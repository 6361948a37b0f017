/* First schedules. The list schedule is HEFT (Topcuoglu, Hariri and Wu): tasks go by the mean
 * length of the path after them, each into the gap where it would finish first. */
#include "transforms/schedule/problem.h"

#include <math.h>
#include <string.h>

struct schedule serial_schedule(const struct problem *problem) {
  struct schedule schedule = new_schedule(problem);
  time_schedule(problem, &schedule, INFINITY);
  return schedule;
}

/* Negative, so that the longest path sorts first. */
static const double *find_ranks(const struct problem *problem) {
  const struct task_graph *graph = problem->graph;
  const double gpu_share = (double)problem->platform.gpus / processor_count(problem->platform);
  double *ranks = NEW_ARRAY(problem->arena, double, graph->task_count);
  for (int index = graph->task_count; index--;) {
    const int number = graph->order[index];
    const struct task *task = &graph->tasks[number];
    EACH (edge, task->outputs)
      ranks[number] = fmin(ranks[number], ranks[edge->to] - edge->handoff -
                                              gpu_share * (edge->copy - edge->handoff));
    ranks[number] -=
        task->on_core + (isfinite(task->on_gpu) ? gpu_share * (task->on_gpu - task->on_core) : 0);
  }
  return ranks;
}

struct gap {
  int processor;
  size_t position; /* among that processor's tasks */
  double start, finish;
};

static struct gap first_gap(const struct problem *problem, const struct schedule *schedule,
                            const struct task *task, int processor,
                            const struct task_numbers *taken) {
  const double cost = task_cost(task, problem->platform, processor);
  double start = 0;
  EACH (edge, task->inputs)
    start = fmax(start, schedule->finish[edge->from] + edge_cost(edge, problem->platform,
                                                                 schedule->processor[edge->from],
                                                                 processor));
  size_t position = 0;
  for (; position < taken->count && start + cost > schedule->start[taken->items[position]];
       position++)
    start = fmax(start, schedule->finish[taken->items[position]]);
  return (struct gap){processor, position, start, start + cost};
}

static void place_task(const struct problem *problem, struct schedule *schedule, int number,
                       struct task_numbers *taken) {
  struct gap best = {.finish = INFINITY};
  for (int processor = 0; processor < processor_count(problem->platform); processor++) {
    const struct gap gap =
        first_gap(problem, schedule, &problem->graph->tasks[number], processor, &taken[processor]);
    best = gap.finish < best.finish ? gap : best;
  }
  struct task_numbers *own = &taken[best.processor];
  APPEND(problem->arena, own, number);
  memmove(&own->items[best.position + 1], &own->items[best.position],
          (own->count - 1 - best.position) * sizeof *own->items);
  own->items[best.position] = number;
  schedule->processor[number] = best.processor;
  schedule->start[number] = best.start;
  schedule->finish[number] = best.finish;
}

struct schedule list_schedule(const struct problem *problem) {
  const int count = problem->graph->task_count;
  struct schedule schedule = new_schedule(problem);
  order_by(problem, &schedule, find_ranks(problem));
  struct task_numbers *taken =
      NEW_ARRAY(problem->arena, struct task_numbers, processor_count(problem->platform));
  for (int index = 0; index < count; index++)
    place_task(problem, &schedule, schedule.order[index], taken);
  order_by_times(problem, &schedule);
  return schedule;
}
