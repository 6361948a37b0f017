/* Convergence loops become sweeps.
 *
 * Take a loop that dilates an image by a kernel with its centre, bounds it by an unchanging mask,
 * and stops when a step changes nothing. After its first step the image is under the mask. From
 * then on a step can only raise pixels, so an unchanged volume means an unchanged image, and the
 * loop ends at the least fixed point, which the runtime reaches in a better order. The first step
 * may also lower pixels, so it and its test are kept as they are. Erosions are the mirror image. */
#include "transforms/image/convergence.h"

struct geodesic {
  struct node *step, *mask; /* after = inf(step(before), mask) */
  bool rises, tests_difference;
};

static bool match_step(struct convergence *found, struct geodesic *parts, size_t index) {
  struct node *after = yielded(found, index);
  for (size_t side = 0; side < 2 && (is_operator(after, "inf") || is_operator(after, "sup"));
       side++) {
    struct node *step = input(after, side), *mask = input(after, !side);
    if (!has_form(step, FORM_MORPHOLOGY) || mask->home == found->body ||
        operator_of(step)->takes_greatest == operator_of(after)->takes_greatest)
      continue;
    struct node *before = input(step, 0);
    bool is_fixed = is_integer(input(step, MORPHOLOGY_COUNT), 1) && keeps_centre(step);
    for (size_t operand = MORPHOLOGY_IS_HEXAGONAL; operand < step->operands.count; operand++)
      is_fixed &= input(step, operand)->home != found->body;
    if (is_fixed && is_carried(found, before) && before->index == index) {
      found->before = before;
      found->after = after;
      *parts = (struct geodesic){step, mask, .rises = operator_of(step)->takes_greatest};
      return true;
    }
  }
  return false;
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
static bool match_test(const struct convergence *found, struct geodesic *parts) {
  const struct node *test = found->again;
  for (size_t side = 0; side < 2 && test->kind == NODE_BINARY; side++) {
    struct node *new = input(test, side), *old = input(test, !side);
    const enum operator_kind above = side ? OPERATOR_LESS : OPERATOR_GREATER;
    const enum operator_kind below = side ? OPERATOR_GREATER : OPERATOR_LESS;
    const bool is_unequal = test->operator_kind == OPERATOR_UNEQUAL;
    const bool keeps_order = unwidened(new) == new && new->type->is_signed;
    parts->tests_difference = is_integer(old, 0) && is_difference(found, new);
    if (parts->tests_difference)
      return is_unequal || test->operator_kind == above;
    if (measured(new, "global_vol") == found->after && is_previous(found, old, new))
      return is_unequal || (test->operator_kind == (parts->rises ? above : below) && keeps_order);
  }
  return false;
}

/* Whether a value's last state follows from the fixed point: it is the image, or a volume of it. */
static bool is_settled(const struct convergence *found, struct node *value) {
  value = given(found, value, false);
  if (is_carried(found, value) && value->type != pixels_type)
    value = given(found, yielded(found, value->index), true);
  return value->home != found->body || value == found->after || value == found->again ||
         measured(value, "global_vol") == found->after;
}

static bool match(struct convergence *found, struct geodesic *parts) {
  bool has_step = false;
  for (size_t index = 0; index < found->loop->operands.count && !has_step; index++)
    has_step = match_step(found, parts, index);
  if (!has_step || !match_test(found, parts))
    return false;
  EACH (result, found->results)
    if (!is_settled(found, yielded(found, (*result)->index)))
      return false;
  return true;
}

/* ---- The replacement ---- */

/* A difference of 16-bit pixels wraps from 32768 on, and might then cancel another. */
static void require_small_differences(const struct convergence *found, struct node *upper,
                                      struct node *lower) {
  struct residual *residual = found->residual;
  struct node *greatest = add_measure(residual, found->after, "global_max", upper);
  struct node *span = binary(residual, OPERATOR_SUBTRACT, greatest,
                             add_measure(residual, found->after, "global_min", lower));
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

static struct node *final_value(const struct convergence *found, const struct map *first,
                                struct node *value, struct node *fixed) {
  struct residual *residual = found->residual;
  value = given(found, value, false);
  if (value->home != found->body || value == found->after)
    return value == found->after ? fixed : value;
  if (value == found->again)
    return integer_constant(residual, int_type, 0);
  if (value->kind != NODE_CARRIED)
    return converted_like(residual, value, add_measure(residual, fixed, "global_vol", fixed));
  struct node *later = given(found, yielded(found, value->index), true);
  return selection(residual, copy_of(first, found->again),
                   later == found->again ? integer_constant(residual, int_type, 1)
                                         : final_value(found, first, later, fixed),
                   input(found->loop, value->index));
}

/* A marker that starts under the mask only rises, so a first test against its own volume, which
 * is what the loop would have carried, is no different from the later ones. */
static bool needs_first_step(const struct convergence *found, const struct geodesic *parts) {
  const struct node *marker = input(found->loop, found->before->index);
  return !starts_from_own_volume(found) || !is_streamed(marker) || marker == parts->mask ||
         !is_within(marker, parts->mask, parts->rises);
}

static struct node *sweep_loop(struct convergence *found) {
  struct residual *residual = found->residual;
  struct geodesic parts = {0};
  if (!match(found, &parts))
    return found->loop;
  const struct map first = copy_iteration(residual, found->body, found->loop->operands);
  const bool needs_step = needs_first_step(found, &parts);
  struct node *marker =
      needs_step ? copy_of(&first, found->after) : input(found->loop, found->before->index);
  if (parts.tests_difference)
    require_small_differences(found, parts.rises ? parts.mask : marker,
                              parts.rises ? marker : parts.mask);
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, marker);
  APPEND(residual->arena, &operands, parts.mask);
  APPEND(residual->arena, &operands,
         needs_step ? copy_of(&first, found->again) : integer_constant(residual, int_type, 1));
  for (size_t index = MORPHOLOGY_IS_HEXAGONAL; index < parts.step->operands.count; index++)
    APPEND(residual->arena, &operands, input(parts.step, index));
  struct node *fixed = add_like(residual, found->after,
                                parts.rises ? "reconstruct_dilate" : "reconstruct_erode", operands);
  EACH (result, found->results)
    (*result)->replacement = final_value(found, &first, yielded(found, (*result)->index), fixed);
  return NULL;
}

void sweep_loops(struct residual *residual) {
  replace_convergences(residual, sweep_loop);
}
