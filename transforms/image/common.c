/* Common subexpressions. An operation is a function of its operands and its shape, so one that has
 * been done on the way here need not be done again. Nor need the check of a temporary like an
 * earlier one. */
#include "transforms/image/passes.h"

struct key {
  LIST(uint64_t);
};

static struct key key_of(struct arena *arena, const struct node *node) {
  struct key key = {0};
  const bool swaps =
      is_operation(node) && operator_of(node)->commutes && input(node, 0)->id > input(node, 1)->id;
  for (size_t index = 0; index < node->operands.count; index++)
    APPEND(arena, &key, (uint64_t)input(node, index ^ swaps)->id);
  if (node->kind == NODE_RESULT) {
    APPEND(arena, &key, node->index);
    return key;
  }
  APPEND(arena, &key, (uintptr_t)node->intrinsic);
  APPEND(arena, &key, (uintptr_t)size_of(node));
  APPEND(arena, &key, (uintptr_t)depth_of(node));
  return key;
}

struct seen {
  struct arena arena;
  struct map nodes;
};

static struct node *merge(struct residual *residual, struct node *node, void *context) {
  struct seen *seen = context;
  if (!is_operation(node) && !has_form(node, FORM_TEMPORARY) && node->kind != NODE_RESULT)
    return node;
  const struct key key = key_of(&seen->arena, node);
  struct node **earlier = (struct node **)map_slot(&seen->arena, &seen->nodes, key.items,
                                                   key.count * sizeof *key.items);
  if (!*earlier || !encloses((*earlier)->home, residual->current))
    *earlier = node;
  else
    (*earlier)->uses++;
  return *earlier;
}

void merge_common(struct residual *residual) {
  struct seen seen = {0};
  rewrite(residual, merge, &seen);
  arena_free(&seen.arena);
}
