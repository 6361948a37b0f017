/* Proofs that one image is nowhere above another, or nowhere below it. */
#include "transforms/image/passes.h"

enum { PROOF_DEPTH = 6 };

/* Whether `outer` undoes no more than `inner` did: the same steps, the other way round. Each pixel
 * that it looks at has then looked at the centre. */
static bool is_adjoint(const struct node *outer, const struct node *inner) {
  if (!has_form(outer, FORM_MORPHOLOGY) || !has_form(inner, FORM_MORPHOLOGY) ||
      operator_of(outer)->takes_greatest == operator_of(inner)->takes_greatest ||
      input(outer, MORPHOLOGY_COUNT) != input(inner, MORPHOLOGY_COUNT) ||
      !is_integer(input(outer, MORPHOLOGY_IS_HEXAGONAL), 0) ||
      !is_integer(input(inner, MORPHOLOGY_IS_HEXAGONAL), 0))
    return false;
  for (size_t index = 0; index < NEIGHBOUR_COUNT; index++)
    if (input(outer, MORPHOLOGY_NEIGHBOURS + index) !=
        input(inner, MORPHOLOGY_NEIGHBOURS + NEIGHBOUR_COUNT - 1 - index))
      return false;
  return true;
}

static bool is_bounded(const struct node *image, const struct node *bound, bool from_above,
                       int fuel) {
  if (image == bound)
    return true;
  if (!fuel-- || !is_operation(image))
    return false;
  const struct node *source = input(image, 0);
  if (is_operator(image, from_above ? "inf" : "sup"))
    return is_bounded(source, bound, from_above, fuel) ||
           is_bounded(input(image, 1), bound, from_above, fuel);
  if (is_operator(image, from_above ? "sup" : "inf"))
    return is_bounded(source, bound, from_above, fuel) &&
           is_bounded(input(image, 1), bound, from_above, fuel);
  const bool moves_inwards = operator_of(image)->takes_greatest != from_above;
  if (!moves_inwards && is_adjoint(image, source))
    return is_bounded(input(source, 0), bound, from_above, fuel);
  const bool saturates_inwards = is_operator(image, from_above ? "subsat_const" : "addsat_const") &&
                                 is_constant(input(image, 1)) && input(image, 1)->integer >= 0;
  return (saturates_inwards || (moves_inwards && keeps_centre(image))) &&
         is_bounded(source, bound, from_above, fuel);
}

bool is_within(const struct node *image, const struct node *bound, bool from_above) {
  return is_bounded(image, bound, from_above, PROOF_DEPTH);
}
