/* The methods, in order. Each starts from the best of those before it. */
#include "transforms/schedule/problem.h"

/* Numbers the processors of each kind in the order in which they start, and as the
 * platform does. */
static void renumber(const struct problem *problem, struct platform platform,
                     struct schedule *schedule) {
  int *numbers = NEW_ARRAY(problem->arena, int, processor_count(problem->platform)); /* plus 1 */
  int next[2] = {0, platform.cores};
  for (int index = 0; index < problem->graph->task_count; index++) {
    int *processor = &schedule->processor[schedule->order[index]];
    if (!numbers[*processor])
      numbers[*processor] = ++next[is_gpu(problem->platform, *processor)];
    *processor = numbers[*processor] - 1;
  }
}

struct solution schedule_tasks(struct arena *arena, const struct task_graph *graph,
                               struct platform platform) {
  struct problem problem = make_problem(arena, graph, platform);
  /* The serial one comes first, so that it wins a tie. */
  const struct schedule starts[] = {serial_schedule(&problem), list_schedule(&problem)};
  struct schedule schedule = search_schedules(&problem, starts, COUNT(starts));
  solve_program(&problem, &schedule);
  order_by_times(&problem, &schedule);
  renumber(&problem, platform, &schedule);
  return (struct solution){graph, platform, schedule,
                           is_proved(&problem, &schedule) ? schedule.makespan
                                                          : problem.lower_bound};
}
