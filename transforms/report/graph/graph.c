#include "transforms/report/graph/graph.h"

#include "transforms/report/graph/models.h"

static struct models gather_models(struct arena *arena, const struct translations *translations,
                                   enum graph_moment moments) {
  struct models models = {.tasks = all_task_models(arena, translations),
                          .networks = all_networks(arena, translations)};
  EACH (translation, *translations)
    EACH (plan, *translation->regions) {
      APPEND(arena, &models.regions, *plan);
      add_image_views(arena, &models.images, *plan, moments);
    }
  return models;
}

static void print_text(FILE *stream, struct arena *arena, const struct models *models) {
  EACH (view, models->images)
    print_image_graph(stream, arena, view);
  EACH (model, models->tasks)
    print_task_graph(stream, arena, model);
  EACH (network, models->networks)
    print_network_graph(stream, arena, *network);
}

static void print_json(FILE *stream, struct arena *arena, const struct models *models,
                       enum graph_moment moments) {
  json_t *regions = json_array(), *networks = models->networks.count ? json_array() : NULL;
  EACH (plan, models->regions)
    json_array_append_new(regions, image_graphs_as_json(arena, *plan, moments));
  EACH (model, models->tasks)
    json_array_append_new(regions, task_graph_as_json(arena, model));
  EACH (network, models->networks)
    json_array_append_new(networks, network_graph_as_json(arena, *network));
  json_t *all = json_pack("{si so so*}", "version", 1, "regions", regions, "networks", networks);
  json_dumpf(all, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
  fputc('\n', stream);
  json_decref(all);
}

bool print_graphs(FILE *stream, const struct translations *translations, enum graph_format format,
                  enum graph_moment moments) {
  struct arena arena = {0};
  const struct models models = gather_models(&arena, translations, moments);
  bool is_printed = true;
  if (format == GRAPH_TEXT)
    print_text(stream, &arena, &models);
  else if (format == GRAPH_JSON)
    print_json(stream, &arena, &models, moments);
  else
    is_printed = draw_models(stream, &arena, &models, format == GRAPH_SVG);
  arena_free(&arena);
  return is_printed;
}
