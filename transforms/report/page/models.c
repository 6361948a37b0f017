/* The graphs, as `weft graph`, `weft map`, `weft check` and `weft simulate` give them in JSON. */
#include "transforms/report/graph/graph.h"
#include "transforms/report/graph/network_graphs.h"
#include "transforms/report/graph/task_graphs.h"
#include "transforms/report/json.h"
#include "transforms/report/map/gantt.h"
#include "transforms/report/networks/placements.h"
#include "transforms/report/networks/predictions.h"
#include "transforms/report/networks/verdicts.h"
#include "transforms/report/page/page.h"
#include "transforms/rewrite/files.h"

#include <string.h>

/* For a list of things that have a place. */
#define ADD_SOURCES(page, list)                                                                    \
  EACH (placed, list)                                                                              \
  add_source(page, placed->place.file)

static void add_input(struct page *page, const struct file *file, struct share share) {
  add_source(page, file);
  add_finding(page, "inputs",
              json_pack("{ss si si}", "path", as_unicode(page->arena, file->path), "operations",
                        share.operations, "rewritten", share.rewritten));
}

static void add_image_region(struct page *page, const struct region_plan *plan) {
  add_source(page, plan->region->run.statements[0]->place.file);
  ADD_SOURCES(page, plan->before);
  ADD_SOURCES(page, plan->after);
  add_finding(page, "images", image_graphs_as_json(page->arena, plan, GRAPH_BOTH));
}

static void add_task_graph(struct page *page, const struct task_model *model, bool is_bare) {
  json_t *graph = task_graph_as_json(page->arena, model);
  add_source(page, model->place.file);
  ADD_SOURCES(page, model->tasks);
  json_object_set_new(graph, "is_bare", json_boolean(is_bare));
  if (model->guesses)
    json_object_set_new(graph, "guesses", json_string(model->guesses));
  if (model->solution.graph)
    json_object_set_new(graph, "schedule",
                        chart_as_json(page->arena, &(struct chart){.solution = &model->solution}));
  add_finding(page, "tasks", graph);
}

void add_translations(struct page *page, const struct translations *translations) {
  EACH (translation, *translations)
    add_input(page, translation->file, translation->share);
  EACH (translation, *translations) {
    EACH (wrapper, translation->wrappers)
      add_source(page, wrapper->rewrite->file);
    EACH (plan, *translation->regions)
      add_image_region(page, *plan);
    EACH (model, translation->task_models)
      add_task_graph(page, model, false);
  }
}

/* ---- A bare graph ---- */

/* Jansson keeps no positions. So this finds each string that follows a key "name". */
static struct map find_names(struct arena *arena, const struct file *file) {
  static const char key[] = "\"name\"";
  struct map places = {0};
  for (const char *at = file->bytes; (at = strstr(at, key));) {
    at += strlen(key);
    at += strspn(at, " \t\r\n:");
    const size_t offset = (size_t)(at - file->bytes);
    json_t *name =
        json_loadb(at, file->size - offset, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
    if (json_is_string(name))
      *map_name_slot(arena, &places, json_string_value(name)) =
          NEW(arena, struct place, file, offset);
    json_decref(name);
  }
  return places;
}

void add_bare_graph(struct page *page, const struct file *file, const struct solution *solution) {
  struct arena *arena = page->arena;
  const struct map places = find_names(arena, file);
  struct task_model model = {
      .name = base_name(file->path), .place.file = file, .solution = *solution};
  for (int number = 0; number < solution->graph->task_count; number++) {
    const struct task *task = &solution->graph->tasks[number];
    const struct place *place = map_find_name(&places, task->name);
    APPEND(arena, &model.tasks,
           (struct shown_task){task->name, place ? *place : model.place, .cost = task->on_core});
    EACH (edge, task->outputs) {
      struct shown_edge shown = {.from = edge->from, .to = edge->to};
      if (edge->handoff > 0)
        APPEND(arena, &shown.variables, format(arena, "%g", edge->handoff));
      APPEND(arena, &model.edges, shown);
    }
  }
  add_input(page, file, (struct share){0});
  add_task_graph(page, &model, true);
}

/* ---- Networks ---- */

static const char *origin_of(const struct network *network) {
  if (is_of_agents(network))
    return "agents";
  return network->pipeline ? "pipeline" : "network";
}

static void add_placement(struct arena *arena, json_t *graph, const struct network *network) {
  json_t *placement = placement_as_json(arena, network);
  json_object_set_new(placement, "is_this_machine",
                      json_boolean(network->placement->wishes.board->is_this_machine));
  json_object_set_new(graph, "placement", placement);
}

static void add_prediction(struct page *page, json_t *graph, const struct prediction *prediction,
                           enum network_verdict verdict) {
  struct arena *arena = page->arena;
  const struct obscurity failure = prediction->workload.rehearsal.failure;
  const char *why_not = NULL;
  if (failure.subject)
    why_not = describe_obscurity(arena, failure);
  else if (prediction->forecast.deadlock.count)
    why_not = format(arena, "the simulated run deadlocks: %s",
                     describe_deadlock(arena, prediction->network, &prediction->forecast));
  else if (verdict == NETWORK_DEADLOCKS)
    why_not = "it deadlocks";
  else
    json_object_set_new(graph, "simulation", prediction_as_json(arena, prediction, true));
  add_source(page, failure.place.file);
  if (why_not)
    json_object_set_new(
        graph, "why_no_prediction",
        with_place(arena, json_pack("{ss}", "text", as_unicode(arena, why_not)), failure.place));
}

void add_network(struct page *page, const struct prediction *prediction,
                 const struct network_check *check) {
  struct arena *arena = page->arena;
  const struct network *network = prediction->network;
  add_source(page, network->place.file);
  add_source(page, check->obscurity.place.file);
  ADD_SOURCES(page, network->processes);
  ADD_SOURCES(page, network->channels);
  ADD_SOURCES(page, check->cycle);
  ADD_SOURCES(page, check->trace);
  json_t *graph = network_graph_as_json(arena, network);
  json_object_set_new(graph, "origin", json_string(origin_of(network)));
  json_object_set_new(graph, "check", verdict_as_json(arena, network, check));
  if (network->placement)
    add_placement(arena, graph, network);
  add_prediction(page, graph, prediction, check->verdict);
  add_finding(page, "networks", graph);
}
