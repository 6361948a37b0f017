/* Loops whose every step counts take several steps in each pass over the image.
 *
 * A new loop goes before the old one. It runs a round of steps, each with its own exit test, and
 * keeps the outcome only if every test says to go on. Otherwise it ends with the state from before
 * that round, and the old loop takes the last few steps one by one. Steps that the original would
 * not have reached are thus thrown away; they can do no harm, as the body neither checks nor traps.
 */
#include "transforms/image/passes.h"

enum { USUAL_OPERATION_LIMIT = 12, WISHED_OPERATION_LIMIT = 100 };

struct round_size {
  int steps, operation_limit; /* of one step */
};

/* Whether the body is one pass that waits for no scalar of its own. */
static bool is_one_pass(const struct block *body, int operation_limit) {
  int operation_count = 0;
  const struct shape_class *size = NULL;
  EACH (each, body->nodes) {
    const struct node *node = *each;
    const bool may_trap =
        node->is_pinned && node->kind != NODE_CARRIED && node->kind != NODE_RESULT;
    if (may_trap && !is_streamed(node))
      return false;
    if (!is_operation(node))
      continue;
    if (size && size != size_of(node))
      return false;
    size = size_of(node);
    operation_count++;
    EACH (operand, node->operands)
      if ((*operand)->type != pixels_type && (*operand)->home == body)
        return false;
  }
  return operation_count && operation_count <= operation_limit;
}

static struct nodes duplicate(struct residual *residual, struct nodes nodes) {
  nodes.items = arena_copy(residual->arena, nodes.items, nodes.count * sizeof *nodes.items);
  nodes.capacity = nodes.count;
  return nodes;
}

/* One value for each that the old loop carries. The others it sets before it needs them. */
static struct nodes carry_state(struct residual *residual, const struct node *loop,
                                struct node *rounds) {
  const struct nodes state = duplicate(residual, loop->operands);
  EACH (node, loop->blocks[0]->nodes) {
    if ((*node)->kind != NODE_CARRIED)
      continue;
    if (input(loop, (*node)->index)->is_undefined && (*node)->type == pixels_type)
      return NO_OPERANDS;
    struct node *carried = add_node(residual, NODE_CARRIED, (*node)->type, NO_OPERANDS);
    carried->index = rounds->operands.count;
    APPEND(residual->arena, &rounds->operands, input(loop, (*node)->index));
    state.items[(*node)->index] = carried;
  }
  return state;
}

/* Returns the state after a round, and last whether every step said to go on. */
static struct nodes run_round(struct residual *residual, const struct block *body,
                              struct nodes state, int steps) {
  struct node *all = integer_constant(residual, int_type, 1);
  for (int step = 0; step < steps; step++) {
    const struct map copies = copy_iteration(residual, body, state);
    state = duplicate(residual, body->yields);
    for (size_t index = 0; index < state.count; index++)
      state.items[index] = copy_of(&copies, state.items[index]);
    all = binary(residual, OPERATOR_AND, all, state.items[state.count - 1]);
    state.items[state.count - 1] = all;
  }
  return state;
}

static bool has_measure(const struct block *body) {
  EACH (node, body->nodes)
    if (is_operation(*node) && !(*node)->type)
      return true;
  return false;
}

/* Without a measure the tests come first, and a round that would be thrown away is not run. */
static struct nodes run_counted_round(struct residual *residual, const struct block *body,
                                      struct nodes before, int steps) {
  struct block *outer = residual->current;
  struct block *const arms[] = {new_block(residual, outer), new_block(residual, outer)};
  residual->current = arms[0];
  const struct nodes after = run_round(residual, body, before, steps);
  residual->current = outer;
  struct node *branch =
      add_node(residual, NODE_BRANCH, NULL, OPERANDS(after.items[after.count - 1]));
  branch->blocks[0] = arms[0];
  branch->blocks[1] = arms[1];
  EACH (value, after) {
    if ((*value)->home != arms[0])
      continue;
    APPEND(residual->arena, &arms[0]->yields, *value);
    APPEND(residual->arena, &arms[1]->yields, undefined(residual, pixels_type));
    *value = add_result(residual, branch, arms[0]->yields.count - 1, pixels_type);
  }
  return after;
}

static struct node *add_rounds(struct residual *residual, struct node *loop, void *context) {
  const struct round_size *size = context;
  if (loop->kind != NODE_LOOP || !is_one_pass(loop->blocks[0], size->operation_limit))
    return loop;
  struct block *outer = residual->current, *body = new_block(residual, outer);
  struct node *rounds = new_node(residual, NODE_LOOP, NULL, NO_OPERANDS);
  rounds->blocks[0] = residual->current = body;
  rounds->is_pinned = body->repeats = body->is_round = true;
  body->may_settle = loop->blocks[0]->may_settle = has_measure(loop->blocks[0]);
  const struct nodes before = carry_state(residual, loop, rounds);
  const struct nodes carried = body->nodes;
  struct nodes after = {0};
  if (before.count)
    after = (body->may_settle ? run_round : run_counted_round)(residual, loop->blocks[0], before,
                                                               size->steps);
  residual->current = outer;
  if (!carried.count || !after.count)
    return loop;
  /* The loop yields the state after the round, and then the one before it. */
  for (int moment = 0; moment < 2; moment++)
    EACH (node, loop->blocks[0]->nodes)
      if ((*node)->kind == NODE_CARRIED)
        APPEND(residual->arena, &body->yields, (moment ? before : after).items[(*node)->index]);
  EACH (node, carried)
    APPEND(residual->arena, &rounds->operands, undefined(residual, (*node)->type));
  APPEND(residual->arena, &body->yields, after.items[after.count - 1]);
  place_node(residual, outer, rounds);
  size_t index = carried.count;
  EACH (node, loop->blocks[0]->nodes)
    if ((*node)->kind == NODE_CARRIED)
      loop->operands.items[(*node)->index] = add_result(residual, rounds, index++, (*node)->type);
  return loop;
}

void unroll_rounds(struct residual *residual, int steps) {
  struct round_size size = {steps, WISHED_OPERATION_LIMIT};
  if (!steps)
    size = (struct round_size){USUAL_ROUND_STEPS, USUAL_OPERATION_LIMIT};
  if (size.steps > 1)
    rewrite(residual, add_rounds, &size);
}
