/* Turns erosions and dilations that follow each other, repeat in a loop, or are chosen by a branch
 * into one node with a count. The count and the kernel may be known only at run time; a count of 0
 * is a copy. This only renames the same steps, so it holds for any kernel. */
#include "transforms/image/passes.h"

static bool is_morphology(const struct node *node) {
  return has_form(node, FORM_MORPHOLOGY);
}

static bool same_direction(const struct node *first, const struct node *second) {
  return operator_of(first)->takes_greatest == operator_of(second)->takes_greatest;
}

/* Whether `source` takes the same step as a node like `model` with these operands would. */
static bool same_step(const struct node *source, const struct node *model, struct nodes operands) {
  for (size_t index = MORPHOLOGY_IS_HEXAGONAL; index < operands.count; index++)
    if (input(source, index) != operands.items[index])
      return false;
  return same_direction(source, model);
}

/* A source that others need too is left to them, unless it is one step before an unknown many. */
static void join_chain(struct residual *residual, const struct node *model, struct nodes operands) {
  const struct node *source = operands.items[0];
  if (!is_morphology(source) || !same_step(source, model, operands))
    return;
  struct node *count = operands.items[MORPHOLOGY_COUNT], *before = input(source, MORPHOLOGY_COUNT);
  const bool is_alone = source->uses == 1 && source->home == residual->current;
  if (is_alone || (!is_constant(count) && is_integer(before, 1))) {
    operands.items[MORPHOLOGY_COUNT] = binary(residual, OPERATOR_ADD, before, count);
    operands.items[0] = input(source, 0);
  }
}

static struct node *add_steps(struct residual *residual, const struct node *model,
                              struct nodes operands) {
  join_chain(residual, model, operands);
  return add_like(residual, model, model->intrinsic->name, operands);
}

/* ---- Loops ---- */

/* Adds a value that counts the iterations, and returns its result. */
static struct node *count_iterations(struct residual *residual, struct node *loop) {
  struct block *body = loop->blocks[0], *outer = residual->current;
  struct node *again = body->yields.items[--body->yields.count];
  APPEND(residual->arena, &loop->operands, integer_constant(residual, unsigned_long_type, 0));
  residual->current = body;
  struct node *counter = add_node(residual, NODE_CARRIED, unsigned_long_type, NO_OPERANDS);
  counter->index = body->yields.count;
  APPEND(
      residual->arena, &body->yields,
      binary(residual, OPERATOR_ADD, counter, integer_constant(residual, unsigned_long_type, 1)));
  APPEND(residual->arena, &body->yields, again);
  residual->current = outer;
  return add_result(residual, loop, counter->index, unsigned_long_type);
}

/* The loop stays, to count; without the image it is only scalar code. */
static struct node *count_loop(struct residual *residual, struct node *result) {
  struct node *loop = input(result, 0);
  const struct block *body = loop->blocks[0];
  const struct node *step = body->yields.items[result->index];
  if (!is_morphology(step) || step->uses != 1)
    return result;
  const struct node *carried = input(step, 0);
  if (carried->kind != NODE_CARRIED || carried->home != body || carried->index != result->index ||
      carried->uses != 1)
    return result;
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, input(loop, result->index));
  for (size_t index = 1; index < step->operands.count; index++) {
    if (input(step, index)->home == body)
      return result;
    APPEND(residual->arena, &operands, input(step, index));
  }
  operands.items[MORPHOLOGY_COUNT] = binary(
      residual, OPERATOR_MULTIPLY, count_iterations(residual, loop), input(step, MORPHOLOGY_COUNT));
  return add_steps(residual, step, operands);
}

/* ---- Images that may be left untouched ---- */

/* A store is skipped if branches and loops only hand it the image's own load. After a count of 0 it
 * would be made, to pixels that may be read-only or in use by another thread. */
struct untouched {
  struct arena *arena;
  struct map loops;   /* by block */
  struct map visited; /* by value and image */
  struct map results; /* of the branches that may hand a store its image's own load */
};

static void trace_store(struct untouched *untouched, struct node *value, const void *image);

static void trace_yields(struct untouched *untouched, const struct node *owner, struct node *value,
                         const void *image) {
  for (size_t index = 0; index < block_count(owner); index++) {
    struct node *yielded = owner->blocks[index]->yields.items[value->index];
    if (has_form(yielded, FORM_LOAD) && yielded->subject == image)
      *map_address_slot(untouched->arena, &untouched->results, value) = value;
    trace_store(untouched, yielded, image);
  }
}

static void trace_store(struct untouched *untouched, struct node *value, const void *image) {
  const void *const key[] = {value, image};
  void **slot = map_slot(untouched->arena, &untouched->visited, key, sizeof key);
  if (*slot)
    return;
  *slot = value;
  if (value->kind == NODE_RESULT)
    trace_yields(untouched, input(value, 0), value, image);
  if (value->kind == NODE_CARRIED) {
    const struct node *loop = map_find_address(&untouched->loops, value->home);
    trace_yields(untouched, loop, value, image);
    trace_store(untouched, input(loop, value->index), image);
  }
}

static struct map find_untouched(struct residual *residual) {
  struct untouched untouched = {.arena = residual->arena};
  const struct nodes nodes = all_nodes(residual->arena, residual->top);
  EACH (node, nodes)
    if ((*node)->kind == NODE_LOOP)
      *map_address_slot(residual->arena, &untouched.loops, (*node)->blocks[0]) = *node;
  EACH (node, nodes)
    if (has_form(*node, FORM_STORE))
      trace_store(&untouched, input(*node, 0), (*node)->subject);
  return untouched.results;
}

/* ---- Branches ---- */

/* On a path that takes no step, the source will now be read all the same, so it must be valid. */
static bool is_valid_in(const struct node *source, const struct block *arm,
                        const struct node *result) {
  if (has_form(source, FORM_LOAD))
    return is_claimed_before(source->subject, arm, input(result, 0));
  if (source->kind == NODE_RESULT && input(source, 0)->kind == NODE_LOOP)
    source = input(source, 0)->blocks[0]->yields.items[source->index];
  return is_operation(source);
}

static struct node *either(struct residual *residual, struct node *branch, struct node *first,
                           struct node *second) {
  if (encloses(first->home, branch->home) && encloses(second->home, branch->home))
    return selection(residual, input(branch, 0), first, second);
  APPEND(residual->arena, &branch->blocks[0]->yields, first);
  APPEND(residual->arena, &branch->blocks[1]->yields, second);
  return add_result(residual, branch, branch->blocks[0]->yields.count - 1, first->type);
}

/* What an arm does to `source`: its steps, or NULL with `*is_other` clear if it leaves it alone. */
static const struct node *steps_of(const struct node *yielded, const struct node *source,
                                   bool *is_other) {
  const bool is_step = is_morphology(yielded) && input(yielded, 0) == source;
  *is_other |= !is_step && yielded != source;
  return is_step ? yielded : NULL;
}

static struct node *count_branch(struct residual *residual, struct node *result) {
  struct node *branch = input(result, 0);
  struct node *const yielded[] = {branch->blocks[0]->yields.items[result->index],
                                  branch->blocks[1]->yields.items[result->index]};
  const size_t working = yielded[0]->home != branch->blocks[0];
  const struct node *model = yielded[working];
  if (!is_morphology(model) || model->home != branch->blocks[working])
    return result;
  struct node *source = input(model, 0);
  bool is_other = !encloses(source->home, branch->home);
  const struct node *const steps[] = {steps_of(yielded[0], source, &is_other),
                                      steps_of(yielded[1], source, &is_other)};
  if (is_other || (steps[!working] ? !same_direction(steps[0], steps[1])
                                   : !is_valid_in(source, branch->blocks[!working], result)))
    return result;
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, source);
  for (size_t index = 1; index < model->operands.count; index++) {
    const struct type *type = input(model, index)->type;
    struct node *idle =
        index == MORPHOLOGY_COUNT ? integer_constant(residual, type, 0) : undefined(residual, type);
    APPEND(residual->arena, &operands,
           either(residual, branch, steps[0] ? input(steps[0], index) : idle,
                  steps[1] ? input(steps[1], index) : idle));
  }
  return add_steps(residual, model, operands);
}

static struct node *count(struct residual *residual, struct node *node, void *untouched) {
  if (is_morphology(node))
    join_chain(residual, node, node->operands);
  if (node->kind != NODE_RESULT || node->type != pixels_type || map_find_address(untouched, node))
    return node;
  return input(node, 0)->kind == NODE_LOOP ? count_loop(residual, node)
                                           : count_branch(residual, node);
}

void count_steps(struct residual *residual) {
  struct map untouched = find_untouched(residual);
  rewrite(residual, count, &untouched);
}
