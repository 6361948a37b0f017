/* weft map: schedules for a bare task graph, or for those that Weft finds in C. */
#include "analyzer/tasks/reader.h"
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/inputs.h"
#include "transforms/cli/options.h"
#include "transforms/cli/output.h"
#include "transforms/report/gantt.h"
#include "transforms/report/task_graphs.h"
#include "transforms/rewrite/files.h"

#include <string.h>

static const char *(*const PRINTERS[])(struct arena *arena, const struct charts *charts) = {
    [REPORT_TEXT] = charts_as_text, [REPORT_JSON] = charts_as_json, [REPORT_SVG] = charts_as_svg};

static bool can_export(struct invocation *invocation, const struct task_graph *graph) {
  const char *path = invocation->options[OPTION_MODEL].value;
  return !path ||
         (may_write(invocation, path) && (graph->task_count <= MODEL_TASK_LIMIT ||
                                          reject(invocation, "--lp takes up to %d tasks, not %d",
                                                 MODEL_TASK_LIMIT, graph->task_count)));
}

/* ---- A bare graph ---- */

static const struct task_graph *load_graph(struct invocation *invocation,
                                           struct platform *platform) {
  const char *misplaced = first_given(invocation, WITH(TASKS) | WITH(GRAIN) | WITH(INSTRUMENT) |
                                                      WITH(PROFILE) | WITH(BUILD_FOLDER));
  if (invocation->files.count != 1) {
    reject(invocation, "name one task graph in JSON, or some C files");
    return NULL;
  }
  const char *path = invocation->files.items[0];
  if (misplaced || invocation->compiler_arguments.count) {
    reject(invocation, "%s is for C files, and %s is not one", misplaced ? misplaced : "--", path);
    return NULL;
  }
  const struct file *file = read_file(invocation->arena, path);
  if (!file)
    file_error(&invocation->diagnostics, "read", path);
  return file ? read_task_graph(&invocation->diagnostics, file, platform) : NULL;
}

static bool chart_graph(struct invocation *invocation, struct charts *charts) {
  struct arena *arena = invocation->arena;
  struct platform platform = {.cores = available_cores()};
  const struct task_graph *graph = load_graph(invocation, &platform);
  if (!graph || !can_export(invocation, graph))
    return false;
  const struct solution solution =
      schedule_tasks(arena, graph, chosen_platform(invocation, platform));
  APPEND(arena, charts, (struct chart){.solution = arena_copy(arena, &solution, sizeof solution)});
  return true;
}

/* ---- C ---- */

static bool names_sources(const struct invocation *invocation) {
  EACH (path, invocation->files)
    if (!ends_with(*path, ".c") && !ends_with(*path, ".weft.cu") && !is_cpp_source(*path, "none"))
      return false;
  return invocation->files.count || invocation->options[OPTION_BUILD_FOLDER].given;
}

static bool chart_sources(struct invocation *invocation, struct charts *charts) {
  struct arena *arena = invocation->arena;
  struct inputs inputs = {0};
  if (!load_inputs(invocation, &inputs) ||
      !translate_inputs(invocation, &inputs, available_cores()))
    return false;
  const struct task_models models = all_task_models(arena, &inputs.translations);
  EACH (model, models)
    if (model->solution.graph)
      APPEND(arena, charts,
             (struct chart){&model->solution, model->name, model_title(arena, model),
                            model->why_serial});
  if (charts->count)
    return can_export(invocation, costliest_chart(charts)->solution->graph);
  return reject(invocation, "there is no task graph in these files; put '#pragma weft tasks' "
                            "before a function or a block, or give --tasks FUNCTION. --explain "
                            "says what was found");
}

int run_map(struct invocation *invocation) {
  const struct setting *options = invocation->options;
  const char *model = options[OPTION_MODEL].value;
  struct charts charts = {0};
  if (!(names_sources(invocation) ? chart_sources : chart_graph)(invocation, &charts))
    return STATUS_ERROR;
  if (model && !write_model(invocation->arena, costliest_chart(&charts)->solution, model)) {
    file_error(&invocation->diagnostics, "write", model);
    return STATUS_ERROR;
  }
  const char *text = PRINTERS[options[OPTION_CHART_FORMAT].choice](invocation->arena, &charts);
  return deliver(invocation, text, strlen(text)) ? STATUS_FINE : STATUS_ERROR;
}
