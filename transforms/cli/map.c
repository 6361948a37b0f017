/* weft map: schedules for a bare task graph, or for those that Weft finds in C; cores for agents.
 */
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/inputs/bare_graph.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/output.h"
#include "transforms/report/graph/task_graphs.h"
#include "transforms/report/map/agents.h"
#include "transforms/report/map/gantt.h"
#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"

#include <string.h>

static bool can_export(struct invocation *invocation, const struct task_graph *graph) {
  const char *path = invocation->options[OPTION_MODEL].value;
  return !path ||
         (may_write(invocation, path) && (graph->task_count <= MODEL_TASK_LIMIT ||
                                          reject(invocation, "--lp takes up to %d tasks, not %d",
                                                 MODEL_TASK_LIMIT, graph->task_count)));
}

/* ---- A bare graph ---- */

static bool chart_graph(struct invocation *invocation, struct charts *charts) {
  struct arena *arena = invocation->arena;
  struct bare_graph bare;
  if (!load_bare_graph(invocation, &bare) || !can_export(invocation, bare.graph))
    return false;
  const struct solution solution = schedule_tasks(arena, bare.graph, bare.platform);
  APPEND(arena, charts, (struct chart){.solution = arena_copy(arena, &solution, sizeof solution)});
  return true;
}

/* ---- C ---- */

static bool names_sources(const struct invocation *invocation) {
  EACH (path, invocation->files)
    if (!ends_with(*path, ".c") && !ends_with(*path, ".weft.cu") && !is_cpp_source(*path, "none") &&
        !is_dol_path(*path))
      return false;
  return invocation->files.count || invocation->options[OPTION_BUILD_FOLDER].given;
}

/* Either a platform or the target says that agents are meant. */
static void ask_for_placed_agents(struct invocation *invocation) {
  if (may_imply_agents(invocation))
    imply_agents(invocation);
  if (chosen_target(invocation)->forms_agents)
    imply_host(invocation);
}

static bool chart_sources(struct invocation *invocation, struct charts *charts,
                          struct region_plans *agents) {
  struct arena *arena = invocation->arena;
  struct inputs inputs = {.only_models = true};
  ask_for_placed_agents(invocation);
  if (!load_inputs(invocation, &inputs) ||
      !translate_inputs(invocation, &inputs, available_cores()))
    return false;
  const struct task_models models = all_task_models(arena, &inputs.translations);
  EACH (model, models)
    if (model->solution.graph)
      APPEND(arena, charts,
             (struct chart){&model->solution, model->name, model_title(arena, model),
                            model->why_serial});
  *agents = regions_with_agents(arena, &inputs.translations);
  if (charts->count) {
    warn_unless_networks(invocation, &inputs, PLACING_OPTIONS);
    return can_export(invocation, costliest_chart(charts)->solution->graph);
  }
  if (agents->count && !invocation->options[OPTION_MODEL].given &&
      invocation->options[OPTION_CHART_FORMAT].choice != REPORT_SVG)
    return true;
  if (agents->count)
    return reject(invocation, "--lp and --format svg are for task graphs; weft graph draws agents");
  if (chosen_target(invocation)->forms_agents)
    return reject(invocation, "there is no task graph in these files, and no image calls became "
                              "agents; --explain says what was found");
  return reject(invocation, "there is no task graph in these files; put '#pragma weft tasks' "
                            "before a function or a block, or give --tasks FUNCTION. --explain "
                            "says what was found, and --to agents maps image calls");
}

static const char *map_as_text(struct arena *arena, const struct charts *charts,
                               const struct region_plans *agents) {
  struct text text = {.arena = arena};
  if (charts->count)
    text_print(&text, "%s%s", charts_as_text(arena, charts), agents->count ? "\n" : "");
  if (agents->count)
    print_agent_map(&text, agents);
  return text_string(&text);
}

static const char *map_as_json(struct arena *arena, const struct charts *charts,
                               const struct region_plans *agents) {
  json_t *root = charts->count ? charts_as_json(arena, charts) : json_pack("{si}", "version", 1);
  if (agents->count)
    json_object_set_new(root, "agents", agent_map_as_json(arena, agents));
  return json_as_text(arena, root);
}

int run_map(struct invocation *invocation) {
  const struct setting *options = invocation->options;
  const char *model = options[OPTION_MODEL].value;
  struct charts charts = {0};
  struct region_plans agents = {0};
  if (!(names_sources(invocation) ? chart_sources(invocation, &charts, &agents)
                                  : chart_graph(invocation, &charts)))
    return STATUS_ERROR;
  if (model && !write_model(invocation->arena, costliest_chart(&charts)->solution, model)) {
    file_error(&invocation->diagnostics, "write", model);
    return STATUS_ERROR;
  }
  const enum report_format form = (enum report_format)options[OPTION_CHART_FORMAT].choice;
  const char *text =
      form == REPORT_SVG
          ? charts_as_svg(invocation->arena, &charts)
          : (form == REPORT_JSON ? map_as_json : map_as_text)(invocation->arena, &charts, &agents);
  return deliver(invocation, text, strlen(text)) ? STATUS_FINE : STATUS_ERROR;
}
