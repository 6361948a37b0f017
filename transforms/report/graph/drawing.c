/* The models as one picture, through Graphviz. */
#include "transforms/report/graph/models.h"
#include "transforms/report/networks/words.h"
#include "transforms/report/unicode.h"

#include <graphviz/gvc.h>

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

static void draw_sketch(struct arena *arena, Agraph_t *root, const struct image_view *view) {
  const struct sketch *sketch = view->sketch;
  const char *name = format(arena, "g%d", agnsubg(root));
  Agraph_t *graph = cluster(arena, root, name, image_heading(arena, view));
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

bool draw_models(FILE *stream, struct arena *arena, const struct models *models, bool as_svg) {
  Agraph_t *root = agopen((char *)"weft", Agdirected, NULL);
  EACH (view, models->images)
    draw_sketch(arena, root, view);
  EACH (model, models->tasks)
    draw_tasks(arena, root, model);
  EACH (network, models->networks)
    draw_network(arena, root, *network);
  if (!as_svg)
    agwrite(root, stream);
  const bool is_drawn = !as_svg || render(stream, root);
  agclose(root);
  return is_drawn;
}
