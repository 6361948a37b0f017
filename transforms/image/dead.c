/* Drops what no exit and no check needs. Legal because nodes have no effect of their own, and C
 * lets one assume that a loop without effects ends. */
#include "transforms/image/passes.h"

struct liveness {
  struct arena *arena;
  bool *is_live;         /* by id */
  bool **live_values;    /* of a branch or a loop, by id and then index */
  bool **carried_values; /* those of a loop that the next iteration needs */
  struct map owners;     /* the branch or loop, by block */
  struct nodes to_be_done;
};

static void mark(struct liveness *liveness, struct node *node) {
  if (node->kind != NODE_CONSTANT && !liveness->is_live[node->id]) {
    liveness->is_live[node->id] = true;
    APPEND(liveness->arena, &liveness->to_be_done, node);
  }
}

static void mark_value(struct liveness *liveness, struct node *owner, size_t index) {
  liveness->live_values[owner->id][index] = true;
  mark(liveness, owner);
  for (size_t block = 0; block < block_count(owner); block++)
    mark(liveness, owner->blocks[block]->yields.items[index]);
}

static void mark_needs(struct liveness *liveness, struct node *node) {
  struct node *owner = map_find_address(&liveness->owners, node->home);
  if (owner)
    mark(liveness, owner);
  if (owner && node->kind == NODE_CARRIED) {
    mark_value(liveness, owner, node->index);
    liveness->carried_values[owner->id][node->index] = true;
    mark(liveness, input(owner, node->index));
  } else if (node->kind == NODE_RESULT && block_count(input(node, 0))) {
    mark_value(liveness, input(node, 0), node->index);
  } else if (node->kind == NODE_LOOP) {
    mark_value(liveness, node, node->operands.count); /* whether to run again */
  } else {
    EACH (each, node->operands)
      mark(liveness, *each);
  }
}

static size_t new_index(const bool *live_values, size_t index) {
  size_t live = 0;
  while (index--)
    live += live_values[index];
  return live;
}

static void keep_values(struct nodes *values, const bool *live_values) {
  size_t kept = 0;
  for (size_t index = 0; index < values->count; index++)
    if (live_values[index])
      values->items[kept++] = values->items[index];
  values->count = kept;
}

static void sweep(struct residual *residual, const struct liveness *liveness, struct block *block,
                  const struct node *owner) {
  size_t kept = 0;
  EACH (each, block->nodes) {
    struct node *node = *each;
    if (!liveness->is_live[node->id])
      continue;
    block->nodes.items[kept++] = node;
    const struct node *source = node->kind == NODE_RESULT ? input(node, 0) : owner;
    if ((node->kind == NODE_CARRIED || node->kind == NODE_RESULT) && source && block_count(source))
      node->index = new_index(liveness->live_values[source->id], node->index);
    for (size_t index = 0; index < block_count(node); index++) {
      keep_values(&node->blocks[index]->yields, liveness->live_values[node->id]);
      sweep(residual, liveness, node->blocks[index], node);
    }
    if (node->kind != NODE_LOOP)
      continue;
    for (size_t index = 0; index < node->operands.count; index++)
      if (!liveness->carried_values[node->id][index])
        node->operands.items[index] = undefined(residual, input(node, index)->type);
    keep_values(&node->operands, liveness->live_values[node->id]);
  }
  block->nodes.count = kept;
}

void drop_dead(struct residual *residual) {
  struct arena scratch = {0};
  const size_t count = (size_t)residual->node_count;
  struct liveness liveness = {.arena = &scratch,
                              .is_live = NEW_ARRAY(&scratch, bool, count),
                              .live_values = NEW_ARRAY(&scratch, bool *, count),
                              .carried_values = NEW_ARRAY(&scratch, bool *, count)};
  const struct nodes nodes = all_nodes(&scratch, residual->top);
  EACH (each, nodes) {
    struct node *node = *each;
    for (size_t index = 0; index < block_count(node); index++) {
      *map_address_slot(&scratch, &liveness.owners, node->blocks[index]) = node;
      liveness.live_values[node->id] = NEW_ARRAY(&scratch, bool, node->blocks[0]->yields.count);
      liveness.carried_values[node->id] = NEW_ARRAY(&scratch, bool, node->operands.count);
    }
    if (is_effect(node) ||
        (is_check(node) && (node->kind != NODE_CLAIM || node->memory->is_needed)))
      mark(&liveness, node);
  }
  while (liveness.to_be_done.count)
    mark_needs(&liveness, liveness.to_be_done.items[--liveness.to_be_done.count]);
  sweep(residual, &liveness, residual->top, NULL);
  arena_free(&scratch);
}
