#include "transforms/report/graph.h"

#include "transforms/image/rewriting.h"
#include "transforms/report/json_place.h"
#include "transforms/report/network_graphs.h"
#include "transforms/report/task_graphs.h"
#include "transforms/report/unicode.h"
#include "transforms/report/verdicts.h"

#include <graphviz/gvc.h>

static const struct moment {
  enum graph_moment flag;
  const char *name;
} MOMENTS[] = {{GRAPH_BEFORE, "before"}, {GRAPH_AFTER, "after"}};

static const struct sketch *sketch_at(const struct region_plan *plan, struct moment moment) {
  return moment.flag == GRAPH_BEFORE ? &plan->before : &plan->after;
}

static struct place place_of(const struct region_plan *plan) {
  return plan->region->run.statements[0]->place;
}

static const char *heading(struct arena *arena, const struct region_plan *plan,
                           struct moment moment) {
  const struct sketch *sketch = sketch_at(plan, moment);
  const struct place place = place_of(plan);
  return format(arena, "%s:%zu: %s, %s the passes: %s%s", as_unicode(arena, place.file->path),
                line_number(place), plan->name, moment.name,
                counted(arena, sketch->operation_count, "operation"),
                sketch->stage_count
                    ? format(arena, " in %s", counted(arena, sketch->stage_count, "stage"))
                    : "");
}

/* ---- Text ---- */

static void print_text(FILE *stream, struct arena *arena, const struct region_plan *plan,
                       struct moment moment) {
  const struct sketch *sketch = sketch_at(plan, moment);
  fprintf(stream, "%s\n", heading(arena, plan, moment));
  for (size_t index = 0; index < sketch->count; index++) {
    const struct vertex *vertex = &sketch->items[index];
    struct text arguments = {.arena = arena}, notes = {.arena = arena};
    EACH (each, vertex->inputs)
      text_join(&arguments, ", ", "%%%d", *each);
    if (*vertex->parameters)
      text_join(&arguments, ", ", "%s", vertex->parameters);
    text_print(&notes, "%s", vertex->image);
    if (vertex->stage)
      text_join(&notes, ", ", "stage %d", vertex->stage);
    if (vertex->repeats)
      text_join(&notes, ", ", "in a loop");
    EACH (each, vertex->measures)
      text_join(&notes, ", ", "after %%%d", *each);
    fprintf(stream, "  %-48s %s\n",
            format(arena, "%%%zu = %s(%s)", index, vertex->kind, text_string(&arguments)),
            text_string(&notes));
  }
}

/* ---- JSON ---- */

static json_t *json_indices(struct indices indices) {
  json_t *array = json_array();
  EACH (index, indices)
    json_array_append_new(array, json_integer(*index));
  return array;
}

static json_t *json_sketch(struct arena *arena, const struct sketch *sketch) {
  json_t *nodes = json_array();
  EACH (vertex, *sketch)
    json_array_append_new(
        nodes,
        json_pack("{sI ss ss ss so so si sb ss sI}", "id", (json_int_t)(vertex - sketch->items),
                  "operator", vertex->kind, "image", as_unicode(arena, vertex->image), "parameters",
                  vertex->parameters, "inputs", json_indices(vertex->inputs), "measures",
                  json_indices(vertex->measures), "stage", vertex->stage, "in_loop",
                  vertex->repeats, "file", as_unicode(arena, vertex->place.file->path), "line",
                  (json_int_t)line_number(vertex->place)));
  return json_pack("{si si so}", "operations", sketch->operation_count, "stages",
                   sketch->stage_count, "nodes", nodes);
}

json_t *image_graphs_as_json(struct arena *arena, const struct region_plan *plan,
                             enum graph_moment moments) {
  json_t *region = with_place(
      arena, json_pack("{ss ss}", "name", plan->name, "function", plan->region->run.function->name),
      place_of(plan));
  for (size_t index = 0; index < COUNT(MOMENTS); index++)
    if (moments & MOMENTS[index].flag)
      json_object_set_new(region, MOMENTS[index].name,
                          json_sketch(arena, sketch_at(plan, MOMENTS[index])));
  return region;
}

static void print_json(FILE *stream, struct arena *arena, const struct region_plans *plans,
                       const struct task_models *models, const struct networks *networks,
                       enum graph_moment moments) {
  json_t *regions = json_array();
  EACH (plan, *plans)
    json_array_append_new(regions, image_graphs_as_json(arena, *plan, moments));
  EACH (model, *models)
    json_array_append_new(regions, task_graph_as_json(arena, model));
  json_t *all = json_pack("{si so}", "version", 1, "regions", regions);
  if (networks->count)
    json_object_set_new(all, "networks", json_array());
  EACH (network, *networks)
    json_array_append_new(json_object_get(all, "networks"), network_graph_as_json(arena, *network));
  json_dumpf(all, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
  fputc('\n', stream);
  json_decref(all);
}

/* ---- DOT and SVG ---- */

static void set(void *object, const char *name, const char *value) {
  agsafeset(object, (char *)name, (char *)value, (char *)"");
}

/* Graphviz reads escapes and entities in a label. */
static const char *as_label(struct arena *arena, const char *text) {
  struct text label = {.arena = arena};
  for (const char *at = text; *at; at++)
    text_print(&label, "%s%.*s", *at == '\\' ? "\\" : *at == '&' ? "&amp;" : "", *at != '&', at);
  return text_string(&label);
}

static Agraph_t *cluster(struct arena *arena, Agraph_t *parent, const char *name,
                         const char *label) {
  Agraph_t *graph = agsubg(parent, format(arena, "cluster_%s", name), true);
  set(graph, "label", as_label(arena, label));
  return graph;
}

static void draw_sketch(struct arena *arena, Agraph_t *root, const struct region_plan *plan,
                        struct moment moment) {
  const struct sketch *sketch = sketch_at(plan, moment);
  const char *name = format(arena, "g%d", agnsubg(root));
  Agraph_t *graph = cluster(arena, root, name, heading(arena, plan, moment));
  Agnode_t **nodes = NEW_ARRAY(arena, Agnode_t *, sketch->count);
  for (size_t index = 0; index < sketch->count; index++) {
    const struct vertex *vertex = &sketch->items[index];
    Agraph_t *home = vertex->stage
                         ? cluster(arena, graph, format(arena, "%s_%d", name, vertex->stage),
                                   format(arena, "stage %d", vertex->stage))
                         : graph;
    const bool is_image = equal(vertex->kind, "load") || equal(vertex->kind, "store");
    nodes[index] = agnode(home, format(arena, "%s_n%zu", name, index), true);
    set(nodes[index], "label",
        as_label(arena, format(arena, "%s %s", vertex->kind,
                               is_image ? as_unicode(arena, vertex->image) : vertex->parameters)));
    set(nodes[index], "shape", is_image ? "ellipse" : "box");
  }
  for (size_t index = 0; index < sketch->count; index++) {
    EACH (source, sketch->items[index].inputs)
      agedge(graph, nodes[*source], nodes[index], NULL, true);
    EACH (source, sketch->items[index].measures)
      set(agedge(graph, nodes[*source], nodes[index], NULL, true), "style", "dashed");
  }
}

static void draw_tasks(struct arena *arena, Agraph_t *root, const struct task_model *model) {
  const char *name = format(arena, "g%d", agnsubg(root));
  Agraph_t *graph = cluster(arena, root, name, model_heading(arena, model));
  Agnode_t **nodes = NEW_ARRAY(arena, Agnode_t *, model->tasks.count);
  for (size_t index = 0; index < model->tasks.count; index++) {
    const struct shown_task *task = &model->tasks.items[index];
    nodes[index] = agnode(graph, format(arena, "%s_n%zu", name, index), true);
    set(nodes[index], "label",
        format(arena, "%s\\n%s", as_label(arena, as_unicode(arena, task->name)),
               task_notes(arena, task)));
    set(nodes[index], "shape", task->is_split ? "box3d" : "box");
  }
  EACH (edge, model->edges)
    set(agedge(graph, nodes[edge->from], nodes[edge->to], NULL, true), "label",
        as_label(arena, edge_variables(arena, edge)));
}

static Agnode_t *labelled_node(struct arena *arena, Agraph_t *graph, int number, const char *label,
                               const char *shape) {
  Agnode_t *node =
      agnode(graph, format(arena, "%s_n%d", agnameof(graph), number - THE_BLOCK), true);
  set(node, "label", as_label(arena, as_unicode(arena, label)));
  set(node, "shape", shape);
  return node;
}

static Agnode_t *holder_node(struct arena *arena, Agraph_t *graph, const struct network *network,
                             int process) {
  return labelled_node(arena, graph, process, holder_name(network, process),
                       process < 0 ? "plaintext" : "ellipse");
}

static void draw_network(struct arena *arena, Agraph_t *root, const struct network *network) {
  Agraph_t *graph = cluster(arena, root, format(arena, "g%d", agnsubg(root)),
                            as_unicode(arena, network_heading(arena, network)));
  if (network->shape.subject) {
    labelled_node(arena, graph, 0, why_shapeless(arena, network), "note");
    return;
  }
  for (int process = 0; process < (int)network->processes.count; process++)
    holder_node(arena, graph, network, process);
  EACH (channel, network->channels) {
    Agnode_t *writer = holder_node(arena, graph, network, channel->writer);
    Agnode_t *reader = holder_node(arena, graph, network, channel->reader);
    set(agedge(graph, writer, reader, NULL, true), "label",
        as_label(arena, as_unicode(arena, channel_label(arena, channel))));
  }
}

static bool render(FILE *stream, Agraph_t *graph) {
  GVC_t *context = gvContext();
  const bool is_drawn =
      gvLayout(context, graph, "dot") == 0 && gvRender(context, graph, "svg", stream) == 0;
  gvFreeLayout(context, graph);
  gvFreeContext(context);
  return is_drawn;
}

bool print_graphs(FILE *stream, const struct translations *translations, enum graph_format form,
                  enum graph_moment moments) {
  struct arena arena = {0};
  struct region_plans plans = {0};
  EACH (translation, *translations)
    EACH (plan, *translation->regions)
      APPEND(&arena, &plans, *plan);
  Agraph_t *root = agopen((char *)"weft", Agdirected, NULL);
  EACH (plan, plans)
    for (size_t index = 0; index < COUNT(MOMENTS) && form != GRAPH_JSON; index++) {
      if (moments & MOMENTS[index].flag && form == GRAPH_TEXT)
        print_text(stream, &arena, *plan, MOMENTS[index]);
      else if (moments & MOMENTS[index].flag)
        draw_sketch(&arena, root, *plan, MOMENTS[index]);
    }
  const struct task_models models = all_task_models(&arena, translations);
  EACH (model, models)
    if (form == GRAPH_TEXT)
      print_task_graph(stream, &arena, model);
    else if (form != GRAPH_JSON)
      draw_tasks(&arena, root, model);
  const struct networks networks = all_networks(&arena, translations);
  EACH (network, networks)
    if (form == GRAPH_TEXT)
      print_network_graph(stream, &arena, *network);
    else if (form != GRAPH_JSON)
      draw_network(&arena, root, *network);
  if (form == GRAPH_JSON)
    print_json(stream, &arena, &plans, &models, &networks, moments);
  if (form == GRAPH_DOT)
    agwrite(root, stream);
  const bool is_printed = form != GRAPH_SVG || render(stream, root);
  agclose(root);
  arena_free(&arena);
  return is_printed;
}
