/* A reconstruction becomes a loop again, for agents, which cannot sweep upwards.
 *
 * Each pass takes several steps and tests only the last. That is right because an image that one
 * step leaves unchanged is the fixed point, and further steps leave it so too. */
#include "transforms/image/convergence.h"

static struct node *add_step(struct residual *residual, const struct node *node,
                             struct node *image) {
  const bool rises = operator_of(node)->takes_greatest;
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, image);
  APPEND(residual->arena, &operands, integer_constant(residual, int_type, 1));
  for (size_t index = RECONSTRUCT_IS_HEXAGONAL; index < node->operands.count; index++)
    APPEND(residual->arena, &operands, input(node, index));
  struct node *step = add_like(residual, node, rises ? "dilate_8c" : "erode_8c", operands);
  return add_like(residual, node, rises ? "inf" : "sup",
                  OPERANDS(step, input(node, RECONSTRUCT_MASK)));
}

/* Pixels of 16 bits have a sign, so the greatest alone could hide a difference. */
static struct node *differs(struct residual *residual, const struct node *node, struct node *before,
                            struct node *after) {
  struct node *bits = add_like(residual, node, "xor", OPERANDS(before, after));
  return truth(residual,
               binary(residual, OPERATOR_OR, add_measure(residual, node, "global_max", bits),
                      add_measure(residual, node, "global_min", bits)));
}

static struct node *add_loop(struct residual *residual, const struct node *node, int steps) {
  struct block *outer = residual->current, *body = new_block(residual, outer);
  struct node *loop = new_node(residual, NODE_LOOP, NULL, OPERANDS(input(node, 0)));
  loop->blocks[0] = residual->current = body;
  loop->is_pinned = body->repeats = body->is_round = true;
  struct node *before = add_node(residual, NODE_CARRIED, pixels_type, NO_OPERANDS);
  while (--steps > 0)
    before = add_step(residual, node, before);
  struct node *after = add_step(residual, node, before);
  struct node *again = differs(residual, node, before, after);
  APPEND(residual->arena, &body->yields, after);
  APPEND(residual->arena, &body->yields, again);
  residual->current = outer;
  return add_result(residual, place_node(residual, outer, loop), 0, pixels_type);
}

static struct node *unroll(struct residual *residual, struct node *node, void *context) {
  if (!has_form(node, FORM_RECONSTRUCT))
    return node;
  const int steps = *(const int *)context;
  struct node *condition = input(node, RECONSTRUCT_CONDITION);
  if (is_integer(condition, 1))
    return add_loop(residual, node, steps);
  struct block *outer = residual->current;
  struct block *const arms[] = {new_block(residual, outer), new_block(residual, outer)};
  residual->current = arms[0];
  struct node *fixed = add_loop(residual, node, steps);
  APPEND(residual->arena, &arms[0]->yields, fixed);
  APPEND(residual->arena, &arms[1]->yields, input(node, 0));
  residual->current = outer;
  struct node *branch = add_node(residual, NODE_BRANCH, NULL, OPERANDS(condition));
  branch->blocks[0] = arms[0];
  branch->blocks[1] = arms[1];
  return add_result(residual, branch, 0, pixels_type);
}

void unroll_reconstructions(struct residual *residual, int steps) {
  steps = steps ? steps : USUAL_ROUND_STEPS;
  rewrite(residual, unroll, &steps);
}
