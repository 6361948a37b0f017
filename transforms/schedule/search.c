/* Annealing over schedules. Every change keeps the order valid, and every schedule is an order and
 * a choice of processors, so all can be reached. */
#include "transforms/schedule/anneal.h"
#include "transforms/schedule/problem.h"

#include <math.h>
#include <string.h>

enum {
  WORK_LIMIT = 300000000, /* tasks and edges visited */
  STEPS_PER_TASK = 2500,  /* in one round */
  ROUND_LIMIT = 48,
};

struct search {
  const struct problem *problem;
  struct schedule current, changed, best;
};

static int position_of(const struct schedule *schedule, int task) {
  int position = 0;
  while (schedule->order[position] != task)
    position++;
  return position;
}

static bool joins(const struct edges *edges, int task) {
  EACH (edge, *edges)
    if (edge->from == task || edge->to == task)
      return true;
  return false;
}

/* ---- Changes to `changed`, around one task ---- */

/* Anywhere between the last task that it needs and the first that needs it. */
static void shift_task(struct search *search, struct dice *dice, int task) {
  const struct task_graph *graph = search->problem->graph;
  int *order = search->changed.order;
  const int from = position_of(&search->changed, task), step = roll(dice, 2) ? 1 : -1;
  const struct edges *barriers =
      step > 0 ? &graph->tasks[task].outputs : &graph->tasks[task].inputs;
  int at = from;
  for (int left = 1 + roll(dice, graph->task_count < 64 ? graph->task_count : 64);
       left && at + step >= 0 && at + step < graph->task_count &&
       !joins(barriers, order[at + step]);
       left--) {
    order[at] = order[at + step];
    at += step;
  }
  order[at] = task;
}

static int any_processor(const struct search *search, struct dice *dice) {
  return roll(dice, processor_count(search->problem->platform));
}

/* The other end of one of its edges; itself if it has none. */
static int any_neighbour(const struct search *search, struct dice *dice, int number) {
  const struct task *task = &search->problem->graph->tasks[number];
  const size_t count = task->inputs.count + task->outputs.count, index = roll(dice, (int)count);
  if (!count)
    return number;
  return index < task->inputs.count ? task->inputs.items[index].from
                                    : task->outputs.items[index - task->inputs.count].to;
}

static void move_task(struct search *search, struct dice *dice, int task) {
  int *processor = search->changed.processor;
  processor[task] =
      roll(dice, 3) ? any_processor(search, dice) : processor[any_neighbour(search, dice, task)];
  if (roll(dice, 2))
    shift_task(search, dice, task);
}

static void swap_tasks(struct search *search, struct dice *dice, int task) {
  struct schedule *schedule = &search->changed;
  const int other = roll(dice, search->problem->graph->task_count),
            processor = schedule->processor[task];
  schedule->processor[task] = schedule->processor[other];
  schedule->processor[other] = processor;
  if (roll(dice, 2)) {
    shift_task(search, dice, task);
    shift_task(search, dice, other);
  }
}

/* Where edges are dear, no task gains by leaving its neighbours, though a group may. */
static void move_group(struct search *search, struct dice *dice, int task) {
  enum { WALK_LIMIT = 8 };
  int *processor = search->changed.processor;
  const int source = processor[task], target = any_processor(search, dice);
  processor[task] = target;
  for (int left = 1 + roll(dice, WALK_LIMIT); left; left--) {
    const int next = any_neighbour(search, dice, task);
    if (search->current.processor[next] == source) {
      processor[next] = target;
      task = next;
    }
  }
}

/* Two processors exchange all their work from this task on. */
static void cross_over(struct search *search, struct dice *dice, int task) {
  struct schedule *schedule = &search->changed;
  const int first = schedule->processor[task], second = any_processor(search, dice);
  for (int index = position_of(schedule, task); index < search->problem->graph->task_count;
       index++) {
    int *processor = &schedule->processor[schedule->order[index]];
    if (*processor == first || *processor == second)
      *processor = first + second - *processor;
  }
}

static void (*const CHANGES[])(struct search *search, struct dice *dice, int task) = {
    shift_task, shift_task, move_task,  move_task, move_task,
    swap_tasks, swap_tasks, move_group, cross_over};

/* ---- The search ---- */

static bool try_change(void *state, struct dice *dice, double allowance) {
  struct search *search = state;
  const struct problem *problem = search->problem;
  const size_t size = problem->graph->task_count * sizeof(int);
  memcpy(search->changed.order, search->current.order, size);
  memcpy(search->changed.processor, search->current.processor, size);
  const int task = roll(dice, problem->graph->task_count);
  CHANGES[roll(dice, COUNT(CHANGES))](search, dice, task);
  time_schedule(problem, &search->changed, search->current.makespan + allowance);
  if (isinf(search->changed.makespan))
    return true;
  const struct schedule accepted = search->changed;
  search->changed = search->current;
  search->current = accepted;
  if (accepted.makespan < search->best.makespan)
    copy_schedule(problem, &search->best, &accepted);
  return !is_proved(problem, &search->best);
}

static double mean_cost(const struct problem *problem) {
  const struct task_graph *graph = problem->graph;
  double sum = 0;
  for (int task = 0; task < graph->task_count; task++)
    sum += problem->least[task];
  return sum / graph->task_count;
}

struct schedule search_schedules(const struct problem *problem, const struct schedule *starts,
                                 size_t count) {
  /* As parts of the mean cost of a task. The first round is the only one that a large
   * graph gets. */
  static const double temperatures[] = {0.02, 0.3, 0.1, 1, 3};
  const struct task_graph *graph = problem->graph;
  struct search search = {problem, new_schedule(problem), new_schedule(problem),
                          new_schedule(problem)};
  copy_schedule(problem, &search.best, &starts[0]);
  for (size_t index = 1; index < count; index++)
    if (starts[index].makespan < search.best.makespan)
      copy_schedule(problem, &search.best, &starts[index]);
  struct dice dice = {0};
  long steps_left = WORK_LIMIT / (1L + graph->task_count + graph->edge_count);
  for (size_t round = 0; round < ROUND_LIMIT && steps_left && !is_proved(problem, &search.best);
       round++) {
    const size_t start = round % (count + 1);
    copy_schedule(problem, &search.current, start ? &starts[start - 1] : &search.best);
    const double scale = fmax(mean_cost(problem), search.best.makespan / graph->task_count / 10);
    const long steps = (long)fmin((double)steps_left, (double)STEPS_PER_TASK * graph->task_count);
    anneal(&(struct annealing){&search, try_change,
                               scale * temperatures[round % COUNT(temperatures)], scale / 100,
                               steps},
           &dice);
    steps_left -= steps;
  }
  return search.best;
}
