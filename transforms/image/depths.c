/* Constants written as `image->bpp == 16 ? 32767 : 255`. Where one literal means the same to the
 * operator at both depths, it takes the place of the choice. */
#include "transforms/image/passes.h"

#include <freiaCommonTypes.h>

/* Whether a scalar is the depth of the images that an operation works on. */
static bool is_depth_of(const struct map *claims, const struct node *scalar,
                        const struct node *operation) {
  while (scalar->kind == NODE_CONVERT && !scalar->is_pinned && !scalar->type->is_bool)
    scalar = input(scalar, 0);
  if (scalar->kind != NODE_READ ||
      scalar->field.offset != 8 * (int64_t)offsetof(freia_data2d, bpp) || scalar->field.width != 32)
    return false;
  const struct node *claim = map_find_address(claims, input(scalar, 0));
  return claim && depth_of(claim) == depth_of(operation) && encloses(claim->home, operation->home);
}

/* The scalar's value if the operation's depth is `depth`; NULL if that does not settle it. */
static struct node *value_at(struct residual *residual, const struct map *claims,
                             struct node *scalar, const struct node *operation, int depth,
                             int fuel) {
  if (is_constant(scalar) || is_depth_of(claims, scalar, operation))
    return is_constant(scalar) ? scalar : integer_constant(residual, scalar->type, depth);
  if (scalar->is_pinned || !fuel || !scalar->operands.count || scalar->kind == NODE_READ)
    return NULL;
  struct node *values[3] = {0};
  for (size_t index = 0; index < scalar->operands.count; index++) {
    values[index] = value_at(residual, claims, input(scalar, index), operation, depth, fuel - 1);
    if (!values[index])
      return NULL;
  }
  if (scalar->kind == NODE_SELECT)
    return selection(residual, values[0], values[1], values[2]);
  return scalar->kind == NODE_CONVERT
             ? convert(residual, scalar->type, values[0])
             : binary(residual, scalar->operator_kind, values[0], values[1]);
}

/* Whether the constant for 16 bits does at 8 bits what `narrow` does. */
static bool means_the_same(const struct node *operation, size_t index, int64_t narrow,
                           int64_t wide) {
  if (narrow == wide)
    return true;
  if (is_operator(operation, "inf_const") || (is_operator(operation, "threshold") && index == 2))
    return narrow >= UINT8_MAX && wide >= UINT8_MAX;
  if (is_operator(operation, "sup_const") || (is_operator(operation, "threshold") && index == 1))
    return narrow <= 0 && wide <= 0;
  return is_operator(operation, "set_constant") && (uint8_t)narrow == (uint8_t)wide;
}

static struct node *settle(struct residual *residual, struct node *node, void *claims) {
  enum { DEEPEST_EXPRESSION = 5 };
  if (has_form(node, FORM_CLAIM))
    *map_address_slot(residual->arena, claims, input(node, 0)) = node;
  for (size_t index = 0; index < node->operands.count && has_form(node, FORM_POINTWISE); index++) {
    struct node *scalar = input(node, index);
    if (scalar->type == pixels_type)
      continue;
    const struct node *narrow = value_at(residual, claims, scalar, node, 8, DEEPEST_EXPRESSION);
    struct node *wide = value_at(residual, claims, scalar, node, 16, DEEPEST_EXPRESSION);
    if (narrow && wide && means_the_same(node, index, narrow->integer, wide->integer))
      node->operands.items[index] = wide;
  }
  return node;
}

void settle_depths(struct residual *residual) {
  struct map claims = {0}; /* the latest, by pointer */
  rewrite(residual, settle, &claims);
}
