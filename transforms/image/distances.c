/* A sum of erosions becomes a distance transform.
 *
 * Take an image of 0 and 1 with at least one 0. Each erosion by the square clears the pixels that
 * are one step further from a 0, so its volume falls until it is empty, and a pixel at distance d
 * is set in d of the images on the way. The cross does the same without diagonal steps. For any
 * other image the loop stays, in the other arm of a branch. */
#include "transforms/image/convergence.h"

enum { SQUARE = 0777, CROSS = 0272 };

struct peeling {
  struct node *sum; /* add(a carried total, before or after) */
  struct node *total;
  bool counts_first; /* it adds the image before each erosion */
};

static bool match_erosion(struct convergence *found, size_t index) {
  struct node *after = yielded(found, index);
  if (!has_form(after, FORM_MORPHOLOGY) || operator_of(after)->takes_greatest)
    return false;
  const int mask = neighbour_mask(after, MORPHOLOGY_NEIGHBOURS);
  found->after = after;
  found->before = input(after, 0);
  return (mask == SQUARE || mask == CROSS) && is_integer(input(after, MORPHOLOGY_COUNT), 1) &&
         is_integer(input(after, MORPHOLOGY_IS_HEXAGONAL), 0) && is_carried(found, found->before) &&
         found->before->index == index;
}

static bool match_sum(const struct convergence *found, struct peeling *parts, size_t index) {
  struct node *sum = yielded(found, index);
  for (size_t side = 0; side < 2 && is_operator(sum, "add"); side++) {
    struct node *total = input(sum, side), *term = input(sum, !side);
    *parts = (struct peeling){sum, total, term == found->before};
    if (is_carried(found, total) && total->index == index &&
        (term == found->before || term == found->after))
      return true;
  }
  return false;
}

/* Whether the loop goes on at least until the image is empty. Later steps add nothing. */
static bool match_test(const struct convergence *found) {
  const struct node *test = found->again;
  for (size_t side = 0; side < 2 && test->kind == NODE_BINARY; side++) {
    struct node *new = input(test, side), *old = input(test, !side);
    const bool is_unequal = test->operator_kind == OPERATOR_UNEQUAL;
    const enum operator_kind above = side ? OPERATOR_LESS : OPERATOR_GREATER;
    const enum operator_kind below = side ? OPERATOR_GREATER : OPERATOR_LESS;
    const bool is_volume = measured(new, "global_vol") == found->after;
    if (is_integer(old, 0) && (is_volume || measured(new, "global_max") == found->after))
      return is_unequal || test->operator_kind == above;
    if (is_volume && is_previous(found, old, new) && starts_from_own_volume(found))
      return is_unequal || test->operator_kind == below;
  }
  return false;
}

static bool ends_as_zero(const struct convergence *found, struct node *value) {
  return value == found->after || value == found->again ||
         measured(value, "global_vol") == found->after ||
         measured(value, "global_max") == found->after;
}

static bool match(struct convergence *found, struct peeling *parts) {
  const size_t count = found->loop->operands.count;
  size_t erosion = 0, sum = 0;
  while (erosion < count && !match_erosion(found, erosion))
    erosion++;
  while (erosion < count && sum < count && !match_sum(found, parts, sum))
    sum++;
  if (erosion == count || sum == count || !match_test(found))
    return false;
  EACH (result, found->results) {
    struct node *value = given(found, yielded(found, (*result)->index), false);
    if (value->home == found->body && value != parts->sum && !ends_as_zero(found, value))
      return false;
  }
  return true;
}

/* ---- The replacement ---- */

/* Whether it has a 0, and nothing but 0 and 1. */
static struct node *has_distances(const struct convergence *found, struct node *image) {
  struct residual *residual = found->residual;
  struct node *least = add_measure(residual, found->after, "global_min", image);
  struct node *greatest = add_measure(residual, found->after, "global_max", image);
  struct node *is_small =
      binary(residual, OPERATOR_AT_MOST, greatest, integer_constant(residual, int_type, 1));
  return binary(residual, OPERATOR_AND, negation(residual, least), is_small);
}

static struct node *add_sum(const struct convergence *found, const struct peeling *parts,
                            struct node *image) {
  struct residual *residual = found->residual;
  const bool is_square = neighbour_mask(found->after, MORPHOLOGY_NEIGHBOURS) == SQUARE;
  struct node *total = input(found->loop, parts->total->index);
  struct node *term = add_like(residual, parts->sum, "distance",
                               OPERANDS(image, integer_constant(residual, int_type, is_square)));
  if (!parts->counts_first && total == image)
    return term;
  if (!parts->counts_first)
    term = add_like(residual, parts->sum, "sub", OPERANDS(term, image));
  return add_like(residual, parts->sum, "add", OPERANDS(total, term));
}

static struct node *final_value(const struct convergence *found, struct node *value) {
  if (value->home != found->body)
    return value;
  struct node *zero = integer_constant(found->residual, int_type, 0);
  return value == found->after ? add_like(found->residual, value, "set_constant", OPERANDS(zero))
                               : convert(found->residual, value->type, zero);
}

static struct node *measure_distances(struct convergence *found) {
  struct residual *residual = found->residual;
  struct peeling parts = {0};
  if (!match(found, &parts))
    return found->loop;
  struct node *image = input(found->loop, found->before->index);
  struct block *outer = residual->current;
  struct node *branch =
      add_node(residual, NODE_BRANCH, NULL, OPERANDS(has_distances(found, image)));
  struct block *fast = branch->blocks[0] = new_block(residual, outer);
  struct block *slow = branch->blocks[1] = new_block(residual, outer);
  found->body->parent = slow;
  found->body->depth++;
  place_node(residual, slow, found->loop);
  residual->current = fast;
  struct node *sum = add_sum(found, &parts, image);
  EACH (each, found->results) {
    struct node *result = *each;
    struct node *value = given(found, yielded(found, result->index), false);
    residual->current = fast;
    APPEND(residual->arena, &fast->yields, value == parts.sum ? sum : final_value(found, value));
    residual->current = slow;
    APPEND(residual->arena, &slow->yields,
           add_result(residual, found->loop, result->index, result->type));
    residual->current = outer;
    result->replacement = add_result(residual, branch, slow->yields.count - 1, result->type);
  }
  residual->current = outer;
  return NULL;
}

void find_distances(struct residual *residual) {
  replace_convergences(residual, measure_distances);
}
