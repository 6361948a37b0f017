/* Convergence loops become sweeps.
 *
 * Take a loop that dilates an image by a kernel with its centre, bounds it by an unchanging mask,
 * and stops when a step changes nothing. After its first step the image is under the mask. From
 * then on a step can only raise pixels, so an unchanged volume means an unchanged image, and the
 * loop ends at the least fixed point, which the runtime reaches in a better order. The first step
 * may also lower pixels, so it and its test are kept as they are. Erosions are the mirror image. */
#include "transforms/image/passes.h"

struct convergence {
  struct node *loop;
  struct block *body;
  struct node *again;
  struct node *before, *step, *after, *mask; /* after = inf(step(before), mask) */
  bool tests_difference;
};

static struct node *yielded(const struct convergence *found, size_t index) {
  return found->body->yields.items[index];
}

/* A value as it is when the loop goes on, or when it stops. */
static struct node *given(struct residual *residual, const struct convergence *found,
                          struct node *value, bool goes_on) {
  if (value->kind != NODE_SELECT)
    return value;
  if (input(value, 0) == found->again)
    return input(value, goes_on ? 1 : 2);
  return input(value, 0) == negation(residual, found->again) ? input(value, goes_on ? 2 : 1)
                                                             : value;
}

static bool match_step(struct convergence *found, struct node *after, size_t index) {
  for (size_t side = 0; side < 2 && (is_operator(after, "inf") || is_operator(after, "sup"));
       side++) {
    struct node *step = input(after, side), *mask = input(after, !side);
    if (!has_form(step, FORM_MORPHOLOGY) || mask->home == found->body ||
        operator_of(step)->takes_greatest == operator_of(after)->takes_greatest)
      continue;
    struct node *before = input(step, 0);
    bool is_fixed = is_integer(input(step, MORPHOLOGY_COUNT), 1) &&
                    is_integer(input(step, MORPHOLOGY_NEIGHBOURS + NEIGHBOUR_COUNT / 2), 1);
    for (size_t operand = MORPHOLOGY_IS_HEXAGONAL; operand < step->operands.count; operand++)
      is_fixed &= input(step, operand)->home != found->body;
    if (is_fixed && before->kind == NODE_CARRIED && before->home == found->body &&
        before->index == index) {
      *found = (struct convergence){found->loop, found->body, found->again, before,
                                    step,        after,       mask,         false};
      return true;
    }
  }
  return false;
}

/* Without conversions that keep different numbers different. */
static struct node *unwidened(struct node *value) {
  while (value->kind == NODE_CONVERT && value->type->kind == TYPE_INTEGER &&
         value->type->size >= 4 && input(value, 0)->type->kind == TYPE_INTEGER &&
         value->type->size >= input(value, 0)->type->size)
    value = input(value, 0);
  return value;
}

/* The image that a value is this measure of, or NULL. */
static struct node *measured(struct node *value, const char *measure) {
  value = unwidened(value);
  return value->kind == NODE_RESULT && is_operator(input(value, 0), measure)
             ? input(input(value, 0), 0)
             : NULL;
}

/* Whether `old` is, from the second iteration on, what `new` was in the one before. */
static bool is_previous(struct residual *residual, const struct convergence *found,
                        struct node *old, struct node *new) {
  while (old->kind == NODE_CONVERT && new->kind == NODE_CONVERT && old->type == new->type) {
    old = input(old, 0);
    new = input(new, 0);
  }
  if (old->kind == NODE_CARRIED && old->home == found->body)
    return given(residual, found, yielded(found, old->index), true) == new;
  return old->kind == NODE_RESULT &&
         new->kind == NODE_RESULT &&measured(old, "global_vol") == found->before;
}

static bool is_difference(const struct convergence *found, struct node *value) {
  const struct node *image = measured(value, "global_vol");
  image = image ? image : measured(value, "global_max");
  if (!image || !is_operator(image, "absdiff"))
    return false;
  return (input(image, 0) == found->before && input(image, 1) == found->after) ||
         (input(image, 1) == found->before && input(image, 0) == found->after);
}

/* Whether the loop goes on exactly while a step changes the image, once that is under the mask. */
static bool match_test(struct residual *residual, struct convergence *found) {
  const struct node *test = found->again;
  for (size_t side = 0; side < 2 && test->kind == NODE_BINARY; side++) {
    struct node *new = input(test, side), *old = input(test, !side);
    const enum operator_kind above = side ? OPERATOR_LESS : OPERATOR_GREATER;
    const enum operator_kind below = side ? OPERATOR_GREATER : OPERATOR_LESS;
    const enum operator_kind onwards = operator_of(found->step)->takes_greatest ? above : below;
    const bool is_unequal = test->operator_kind == OPERATOR_UNEQUAL;
    const bool keeps_order = new->type->is_signed &&unwidened(new) == new;
    found->tests_difference = is_integer(old, 0) && is_difference(found, new);
    if (found->tests_difference)
      return is_unequal || test->operator_kind == above;
    if (measured(new, "global_vol") == found->after && is_previous(residual, found, old, new))
      return is_unequal || (test->operator_kind == onwards && keeps_order);
  }
  return false;
}

/* Whether a value's last state follows from the fixed point: it is the image, or a volume of it. */
static bool is_settled(struct residual *residual, const struct convergence *found,
                       struct node *value) {
  value = given(residual, found, value, false);
  if (value->kind == NODE_CARRIED && value->type != pixels_type && value->home == found->body)
    value = given(residual, found, yielded(found, value->index), true);
  return value->home != found->body || value == found->after || value == found->again ||
         measured(value, "global_vol") == found->after;
}

static bool match(struct residual *residual, struct convergence *found, const struct map *results) {
  bool has_step = false;
  for (size_t index = 0; index < found->loop->operands.count && !has_step; index++)
    has_step = match_step(found, yielded(found, index), index);
  if (!has_step || holds_check(found->loop) || !match_test(residual, found))
    return false;
  EACH (node, found->body->nodes)
    if (block_count(*node))
      return false;
  const struct nodes *used = map_find_address(results, found->loop);
  EACH (result, used ? *used : NO_OPERANDS)
    if (!is_settled(residual, found, yielded(found, (*result)->index)))
      return false;
  return true;
}

/* ---- The replacement ---- */

static struct node *measure(struct residual *residual, const struct node *model, const char *name,
                            struct node *image) {
  return add_result(residual, add_like(residual, model, name, OPERANDS(image)), 0, int_type);
}

/* A difference of 16-bit pixels wraps from 32768 on, and might then cancel another. */
static void require_small_differences(struct residual *residual, const struct convergence *found,
                                      struct node *marker) {
  const bool rises = operator_of(found->step)->takes_greatest;
  struct node *span =
      binary(residual, OPERATOR_SUBTRACT,
             measure(residual, found->after, "global_max", rises ? found->mask : marker),
             measure(residual, found->after, "global_min", rises ? marker : found->mask));
  struct node *fits =
      binary(residual, OPERATOR_AT_MOST, span, integer_constant(residual, int_type, INT16_MAX));
  add_node(residual, NODE_ASSUME, NULL, OPERANDS(fits))->reason =
      "the differences that end a convergence loop could wrap";
}

/* Applies to `volume` the conversions that lead from a measure to `model`. */
static struct node *converted_like(struct residual *residual, const struct node *model,
                                   struct node *volume) {
  return model->kind == NODE_CONVERT
             ? convert(residual, model->type, converted_like(residual, input(model, 0), volume))
             : volume;
}

static struct node *final_value(struct residual *residual, const struct convergence *found,
                                const struct map *first, struct node *value, struct node *fixed) {
  value = given(residual, found, value, false);
  if (value->home != found->body || value == found->after)
    return value == found->after ? fixed : value;
  if (value == found->again)
    return integer_constant(residual, int_type, 0);
  if (value->kind != NODE_CARRIED)
    return converted_like(residual, value, measure(residual, fixed, "global_vol", fixed));
  struct node *later = given(residual, found, yielded(found, value->index), true);
  return selection(residual, copy_of(first, found->again),
                   later == found->again ? integer_constant(residual, int_type, 1)
                                         : final_value(residual, found, first, later, fixed),
                   input(found->loop, value->index));
}

/* A marker that starts under the mask only rises, so a first test against its own volume, which
 * is what the loop would have carried, is no different from the later ones. */
static bool needs_first_step(const struct convergence *found) {
  const struct node *marker = input(found->loop, found->before->index);
  for (size_t side = 0; side < 2; side++) {
    const struct node *old = unwidened(input(found->again, side));
    if (old->kind == NODE_CARRIED &&
        (old != input(found->again, side) ||
         measured(input(found->loop, old->index), "global_vol") != marker ||
         input(found->loop, old->index)->kind != NODE_RESULT))
      return true;
  }
  return !is_streamed(marker) || marker == found->mask ||
         !is_within(marker, found->mask, operator_of(found->step)->takes_greatest);
}

static struct node *replace_loop(struct residual *residual, struct node *loop, void *results) {
  if (loop->kind != NODE_LOOP)
    return loop;
  struct convergence found = {.loop = loop, .body = loop->blocks[0]};
  found.again = yielded(&found, loop->operands.count);
  if (!match(residual, &found, results))
    return loop;
  const struct map first = copy_iteration(residual, found.body, loop->operands);
  const bool needs_step = needs_first_step(&found);
  struct node *marker =
      needs_step ? copy_of(&first, found.after) : input(loop, found.before->index);
  if (found.tests_difference)
    require_small_differences(residual, &found, marker);
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, marker);
  APPEND(residual->arena, &operands, found.mask);
  APPEND(residual->arena, &operands,
         needs_step ? copy_of(&first, found.again) : integer_constant(residual, int_type, 1));
  for (size_t index = MORPHOLOGY_IS_HEXAGONAL; index < found.step->operands.count; index++)
    APPEND(residual->arena, &operands, input(found.step, index));
  struct node *fixed =
      add_like(residual, found.after,
               operator_of(found.step)->takes_greatest ? "reconstruct_dilate" : "reconstruct_erode",
               operands);
  const struct nodes *used = map_find_address(results, loop);
  EACH (result, used ? *used : NO_OPERANDS)
    (*result)->replacement =
        final_value(residual, &found, &first, yielded(&found, (*result)->index), fixed);
  return NULL;
}

void sweep_loops(struct residual *residual) {
  struct map results = {0}; /* the nodes for each loop's results */
  const struct nodes nodes = all_nodes(residual->arena, residual->top);
  EACH (node, nodes) {
    if ((*node)->kind != NODE_RESULT)
      continue;
    void **slot = map_address_slot(residual->arena, &results, input(*node, 0));
    *slot = *slot ? *slot : NEW(residual->arena, struct nodes, 0);
    APPEND(residual->arena, (struct nodes *)*slot, *node);
  }
  rewrite(residual, replace_loop, &results);
}
