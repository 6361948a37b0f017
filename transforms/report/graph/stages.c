/* The graph is sketched before the faster forms are chosen, and those may join many stages into
 * one. So each vertex is shown in the stage that does its work in the end. */
#include "transforms/report/graph/models.h"

/* What stands for a node in the end, or NULL if it became a part of another. */
static const struct node *survivor(const bool *is_alive, const struct node *node) {
  while (node && !is_alive[node->id])
    node = node->replacement;
  return node;
}

static int stage_of_first_user(const struct sketch *sketch, int position) {
  for (size_t later = (size_t)position + 1; later < sketch->count; later++)
    if (CONTAINS(sketch->items[later].inputs, position))
      return sketch->items[later].stage;
  return 0;
}

const struct sketch *with_final_stages(struct arena *arena, const struct region_plan *plan) {
  const struct version *version = &plan->for_cores;
  bool *is_alive = NEW_ARRAY(arena, bool, (size_t)plan->region->evaluation.residual->node_count);
  EACH (node, version->nodes)
    is_alive[(*node)->id] = true;
  struct sketch *sketch = NEW(arena, struct sketch, .operation_count = plan->after.operation_count,
                              .stage_count = version->plan.stage_count);
  EACH (vertex, plan->after)
    APPEND(arena, sketch, *vertex);
  for (int position = (int)sketch->count; position--;) {
    struct vertex *vertex = &sketch->items[position];
    const struct node *node = survivor(is_alive, vertex->node);
    node = node ? node : survivor(is_alive, vertex->result);
    vertex->stage =
        node ? version->plan.stage_numbers[node->id] : stage_of_first_user(sketch, position);
  }
  return sketch;
}
