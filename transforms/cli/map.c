/* weft map: a schedule for a task graph. */
#include "analyzer/tasks/reader.h"
#include "transforms/cli/output.h"
#include "transforms/report/gantt.h"
#include "transforms/rewrite/files.h"

#include <string.h>

static const char *(*const PRINTERS[])(struct arena *arena, const struct solution *solution) = {
    [REPORT_TEXT] = schedule_as_text,
    [REPORT_JSON] = schedule_as_json,
    [REPORT_SVG] = schedule_as_svg};

static const struct task_graph *load_graph(struct invocation *invocation,
                                           struct platform *platform) {
  if (invocation->files.count != 1 || ends_with(invocation->files.items[0], ".c")) {
    reject(invocation, "name one task graph, in JSON");
    return NULL;
  }
  const struct file *file = read_file(invocation->arena, invocation->files.items[0]);
  if (!file)
    file_error(&invocation->diagnostics, "read", invocation->files.items[0]);
  return file ? read_task_graph(&invocation->diagnostics, file, platform) : NULL;
}

static bool can_export(struct invocation *invocation, const struct task_graph *graph,
                       const char *path) {
  return may_write(invocation, path) && (graph->task_count <= MODEL_TASK_LIMIT ||
                                         reject(invocation, "--lp takes up to %d tasks, not %d",
                                                MODEL_TASK_LIMIT, graph->task_count));
}

int run_map(struct invocation *invocation) {
  const struct setting *options = invocation->options;
  const char *model = options[OPTION_MODEL].value;
  struct platform platform = {.cores = available_cores()};
  const struct task_graph *graph = load_graph(invocation, &platform);
  if (!graph || (model && !can_export(invocation, graph, model)))
    return STATUS_ERROR;
  platform.cores = options[OPTION_CORES].given ? options[OPTION_CORES].choice : platform.cores;
  platform.gpus = options[OPTION_GPUS].given ? options[OPTION_GPUS].choice : platform.gpus;

  const struct solution solution = schedule_tasks(invocation->arena, graph, platform);
  if (model && !write_model(invocation->arena, &solution, model)) {
    file_error(&invocation->diagnostics, "write", model);
    return STATUS_ERROR;
  }
  const char *chart = PRINTERS[options[OPTION_CHART_FORMAT].choice](invocation->arena, &solution);
  return deliver(invocation, chart, strlen(chart)) ? STATUS_FINE : STATUS_ERROR;
}
