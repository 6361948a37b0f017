#include "transforms/report/graph/sketch.h"

struct sketcher {
  struct arena *arena;
  int *positions;           /* by node id, from 1 */
  struct indices *measures; /* by node id: the vertices that a scalar depends on */
  struct sketch sketch;
};

static void add_index(struct arena *arena, struct indices *indices, int index) {
  if (index >= 0)
    APPEND_ONCE(arena, indices, index);
}

static void inherit(struct sketcher *sketcher, struct indices *measures, const struct node *from) {
  if (from->type != pixels_type)
    EACH (index, sketcher->measures[from->id])
      add_index(sketcher->arena, measures, *index);
}

static const char *parameters_of(struct arena *arena, const struct node *node) {
  struct text text = {.arena = arena};
  const size_t neighbours =
      has_form(node, FORM_MORPHOLOGY) ? MORPHOLOGY_NEIGHBOURS : has_form(node, FORM_MEDIAN);
  for (size_t index = neighbours; index < node->operands.count && is_operation(node); index++) {
    const struct node *scalar = input(node, index);
    const char *separator = !neighbours ? ", " : (index - neighbours) % 3 ? "" : "/";
    if (is_constant(scalar))
      text_join(&text, separator, "%ld", scalar->integer);
    else if (scalar->type != pixels_type)
      text_join(&text, separator, "?");
  }
  return text_string(&text);
}

/* Where a branch or a loop gets one of its values from. */
static struct nodes sources_of(struct arena *arena, const struct node *owner, size_t index) {
  struct nodes sources = {0};
  for (size_t block = 0; block < block_count(owner); block++)
    APPEND(arena, &sources, owner->blocks[block]->yields.items[index]);
  return sources;
}

static void add_vertex(struct sketcher *sketcher, const struct node *node, struct vertex vertex,
                       struct nodes inputs) {
  EACH (each, inputs)
    if ((*each)->type == pixels_type)
      add_index(sketcher->arena, &vertex.inputs, sketcher->positions[(*each)->id] - 1);
  vertex.measures = sketcher->measures[node->id];
  vertex.node = node;
  vertex.place = node->place;
  vertex.repeats = node->home->repeats;
  APPEND(sketcher->arena, &sketcher->sketch, vertex);
  sketcher->positions[node->id] = (int)sketcher->sketch.count;
}

/* The vertices of a loop's images get their inputs once the whole loop has been seen. */
static void close_loop(struct sketcher *sketcher, const struct node *loop) {
  const struct block *body = loop->blocks[0];
  EACH (each, body->nodes) {
    if ((*each)->kind != NODE_CARRIED || (*each)->type != pixels_type)
      continue;
    struct vertex *vertex = &sketcher->sketch.items[sketcher->positions[(*each)->id] - 1];
    const size_t index = (*each)->index;
    add_index(sketcher->arena, &vertex->inputs, sketcher->positions[input(loop, index)->id] - 1);
    add_index(sketcher->arena, &vertex->inputs,
              sketcher->positions[body->yields.items[index]->id] - 1);
    inherit(sketcher, &vertex->measures, body->yields.items[body->yields.count - 1]);
  }
}

static void sketch_result(struct sketcher *sketcher, const struct node *result) {
  const struct node *owner = input(result, 0);
  const struct nodes sources = sources_of(sketcher->arena, owner, result->index);
  EACH (source, sources)
    inherit(sketcher, &sketcher->measures[result->id], *source);
  if (result->type != pixels_type)
    return;
  if (owner->kind != NODE_LOOP) {
    add_vertex(sketcher, result, (struct vertex){"branch", "", "", .stage = 0}, sources);
    return;
  }
  const int position = sketcher->positions[owner->blocks[0]->yields.items[result->index]->id];
  sketcher->positions[result->id] = position;
  if (position && sketcher->sketch.items)
    sketcher->sketch.items[position - 1].result = result;
}

static void sketch_node(struct sketcher *sketcher, const struct node *node) {
  EACH (each, node->operands)
    inherit(sketcher, &sketcher->measures[node->id], *each);
  if (node->kind == NODE_LOOP)
    close_loop(sketcher, node);
  if (node->kind == NODE_RESULT)
    sketch_result(sketcher, node);
  if (node->kind == NODE_CARRIED && node->type == pixels_type)
    add_vertex(sketcher, node, (struct vertex){"loop", "", "", .stage = 0}, NO_OPERANDS);
  if (node->kind != NODE_INTRINSIC || is_check(node))
    return;
  const struct image *image = node->subject;
  const bool is_implicit = has_form(node, FORM_LOAD) || image->pixels->initial.node == node;
  if (is_implicit && !node->uses)
    return;
  add_vertex(sketcher, node,
             (struct vertex){node->intrinsic->name, image->name,
                             parameters_of(sketcher->arena, node),
                             .is_operation = is_operation(node)},
             node->operands);
  sketcher->sketch.operation_count += is_operation(node);

  if (is_operation(node) && !node->type) {
    sketcher->measures[node->id] = (struct indices){0};
    add_index(sketcher->arena, &sketcher->measures[node->id], sketcher->positions[node->id] - 1);
  }
}

struct sketch sketch_region(const struct residual *residual) {
  struct arena *arena = residual->arena;
  const size_t count = (size_t)residual->node_count;
  struct sketcher sketcher = {arena, NEW_ARRAY(arena, int, count),
                              NEW_ARRAY(arena, struct indices, count), .sketch.count = 0};
  count_uses(residual);
  const struct nodes nodes = all_nodes(arena, residual->top);
  EACH (node, nodes)
    sketch_node(&sketcher, *node);
  return sketcher.sketch;
}
