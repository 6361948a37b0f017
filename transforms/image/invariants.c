/* Moves out of a loop what is the same in every iteration. A loop's block runs at least once, so
 * this adds no work; nothing is moved past a check that stays, since it may depend on it. */
#include "transforms/image/passes.h"

static bool is_invariant(const struct node *node, const struct block *body) {
  EACH (each, node->operands)
    if ((*each)->home == body)
      return false;
  return node->kind != NODE_CARRIED && !block_count(node);
}

static struct node *hoist(struct residual *residual, struct node *loop, void *context) {
  (void)context;
  if (loop->kind != NODE_LOOP)
    return loop;
  struct block *body = loop->blocks[0];
  bool is_blocked = false;
  size_t kept = 0;
  EACH (each, body->nodes) {
    if (!is_blocked && is_invariant(*each, body)) {
      place_node(residual, residual->current, *each);
    } else {
      body->nodes.items[kept++] = *each;
      is_blocked |= holds_check(*each);
    }
  }
  body->nodes.count = kept;
  return loop;
}

void hoist_invariants(struct residual *residual) {
  rewrite(residual, hoist, NULL);
}
