#include "transforms/schedule/problem.h"

#include <math.h>
#include <string.h>

static const double TOLERANCE = 1e-9; /* for sums of the same costs in another order */

static bool is_whole(double cost) {
  return cost == floor(cost);
}

static void survey_tasks(struct problem *problem) {
  const struct task_graph *graph = problem->graph;
  int gpu_tasks = 0;
  problem->is_integral = true;
  for (int number = 0; number < graph->task_count; number++) {
    const struct task *task = &graph->tasks[number];
    problem->least[number] =
        problem->platform.gpus ? fmin(task->on_core, task->on_gpu) : task->on_core;
    gpu_tasks += isfinite(task->on_gpu) != 0;
    problem->is_integral &= is_whole(task->on_core) && is_whole(task->on_gpu);
    EACH (edge, task->inputs)
      problem->is_integral &= is_whole(edge->handoff) && is_whole(edge->copy);
  }
  problem->platform.cores = (int)fmin(problem->platform.cores, fmax(graph->task_count, 1));
  problem->platform.gpus = (int)fmin(problem->platform.gpus, gpu_tasks);
}

static double least_edge_cost(const struct problem *problem, const struct edge *edge) {
  return problem->platform.gpus ? fmin(edge->handoff, edge->copy) : edge->handoff;
}

/* The least time on one side of a task; `beyond` has that of its neighbours there. Of any two
 * neighbours, one is on another processor and pays for its edge, or both take turns on
 * the task's. */
static double least_lead(const struct problem *problem, int task, const struct edges *edges,
                         const double *beyond) {
  enum { PAIR_LIMIT = 64 };
  double lead = 0;
  EACH (edge, *edges) {
    const int first = edge->from + edge->to - task;
    const double through = beyond[first] + problem->least[first];
    lead = fmax(lead, through);
    for (const struct edge *other = edges->items; other < edge && other < edges->items + PAIR_LIMIT;
         other++) {
      const int second = other->from + other->to - task;
      const double apart =
          fmin(through + least_edge_cost(problem, edge),
               beyond[second] + problem->least[second] + least_edge_cost(problem, other));
      const double in_turn =
          fmin(beyond[first], beyond[second]) + problem->least[first] + problem->least[second];
      if (first != second)
        lead = fmax(lead, fmin(apart, in_turn));
    }
  }
  return lead;
}

/* The longest path, or all the work shared equally. */
static void find_bounds(struct problem *problem) {
  const struct task_graph *graph = problem->graph;
  for (int index = 0; index < graph->task_count; index++) {
    const int early = graph->order[index], late = graph->order[graph->task_count - 1 - index];
    problem->head[early] = least_lead(problem, early, &graph->tasks[early].inputs, problem->head);
    problem->tail[late] = least_lead(problem, late, &graph->tasks[late].outputs, problem->tail);
  }
  double work = 0, core_work = 0, bound = 0;
  for (int task = 0; task < graph->task_count; task++) {
    bound = fmax(bound, problem->head[task] + problem->least[task] + problem->tail[task]);
    work += problem->least[task];
    core_work += isfinite(graph->tasks[task].on_gpu) ? 0 : problem->least[task];
  }
  bound = fmax(
      bound, fmax(work / processor_count(problem->platform), core_work / problem->platform.cores));
  problem->lower_bound = problem->is_integral ? ceil(bound) : bound;
}

struct problem make_problem(struct arena *arena, const struct task_graph *graph,
                            struct platform platform) {
  struct problem problem = {.arena = arena,
                            .graph = graph,
                            .platform = platform,
                            .least = NEW_ARRAY(arena, double, graph->task_count),
                            .head = NEW_ARRAY(arena, double, graph->task_count),
                            .tail = NEW_ARRAY(arena, double, graph->task_count),
                            .free_at = NEW_ARRAY(arena, double, processor_count(platform))};
  survey_tasks(&problem);
  find_bounds(&problem);
  return problem;
}

bool is_proved(const struct problem *problem, const struct schedule *schedule) {
  return schedule->makespan <= problem->lower_bound * (1 + TOLERANCE);
}

struct schedule new_schedule(const struct problem *problem) {
  const size_t count = problem->graph->task_count;
  return (struct schedule){
      .order = arena_copy(problem->arena, problem->graph->order, count * sizeof(int)),
      .processor = NEW_ARRAY(problem->arena, int, count),
      .start = NEW_ARRAY(problem->arena, double, count),
      .finish = NEW_ARRAY(problem->arena, double, count)};
}

void copy_schedule(const struct problem *problem, struct schedule *target,
                   const struct schedule *source) {
  const size_t count = problem->graph->task_count;
  memcpy(target->order, source->order, count * sizeof *target->order);
  memcpy(target->processor, source->processor, count * sizeof *target->processor);
  memcpy(target->start, source->start, count * sizeof *target->start);
  memcpy(target->finish, source->finish, count * sizeof *target->finish);
  target->makespan = source->makespan;
}

void time_schedule(const struct problem *problem, struct schedule *schedule, double limit) {
  const struct platform platform = problem->platform;
  memset(problem->free_at, 0, processor_count(platform) * sizeof *problem->free_at);
  double makespan = 0;
  for (int index = 0; index < problem->graph->task_count; index++) {
    const int number = schedule->order[index], processor = schedule->processor[number];
    const struct task *task = &problem->graph->tasks[number];
    double start = problem->free_at[processor];
    EACH (edge, task->inputs)
      start =
          fmax(start, schedule->finish[edge->from] +
                          edge_cost(edge, platform, schedule->processor[edge->from], processor));
    const double finish = start + task_cost(task, platform, processor);
    if (finish + problem->tail[number] > limit) {
      schedule->makespan = INFINITY;
      return;
    }
    schedule->start[number] = start;
    schedule->finish[number] = problem->free_at[processor] = finish;
    makespan = fmax(makespan, finish);
  }
  schedule->makespan = makespan;
}

void order_by(const struct problem *problem, struct schedule *schedule, const double *keys) {
  const struct task_graph *graph = problem->graph;
  size_t *arrived = NEW_ARRAY(problem->arena, size_t, graph->task_count);
  int *order = schedule->order, ready = 0; /* the tasks that are ready follow those placed */
  for (int task = 0; task < graph->task_count; task++)
    if (!graph->tasks[task].inputs.count)
      order[ready++] = task;
  for (int placed = 0; placed < ready; placed++) {
    int best = placed;
    for (int index = placed + 1; index < ready; index++)
      best = keys[order[index]] < keys[order[best]] ? index : best;
    const int task = order[best];
    memmove(&order[placed + 1], &order[placed], (best - placed) * sizeof *order);
    order[placed] = task;
    EACH (edge, graph->tasks[task].outputs)
      if (++arrived[edge->to] == graph->tasks[edge->to].inputs.count)
        order[ready++] = edge->to;
  }
  time_schedule(problem, schedule, INFINITY);
}

void order_by_times(const struct problem *problem, struct schedule *schedule) {
  double *middles = NEW_ARRAY(problem->arena, double, problem->graph->task_count);
  for (int task = 0; task < problem->graph->task_count; task++)
    middles[task] = (schedule->start[task] + schedule->finish[task]) / 2;
  order_by(problem, schedule, middles);
}
