/* Schedules the graph in its argument by the integer program alone, which annealing would otherwise
 * leave nothing to improve on. */
#include "analyzer/tasks/reader.h"
#include "transforms/report/map/gantt.h"
#include "transforms/schedule/problem.h"

#include <string.h>

int main(int count, char **arguments) {
  if (count != 2)
    return 2;
  struct arena arena = {0};
  const struct file file = {
      .path = "argument", .bytes = arguments[1], .size = strlen(arguments[1])};
  struct platform platform = {.cores = 1};
  const struct task_graph *graph =
      read_task_graph(&(struct diagnostics){.arena = &arena}, &file, &platform);
  if (!graph)
    return 2;
  struct problem problem = make_problem(&arena, graph, platform);
  struct schedule schedule = serial_schedule(&problem);
  solve_program(&problem, &schedule);
  const double bound = is_proved(&problem, &schedule) ? schedule.makespan : problem.lower_bound;
  struct chart chart = {.solution = &(struct solution){graph, problem.platform, schedule, bound}};
  json_t *const json = charts_as_json(&arena, &(struct charts){.items = &chart, .count = 1});
  fputs(json_as_text(&arena, json), stdout);
  arena_free(&arena);
  return 0;
}
