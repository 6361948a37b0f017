/* Identities of the operators. Each holds at both depths, which are known only at run time. */
#include "transforms/image/passes.h"

/* For the operators whose result is wrapped, so that they can be folded in 32 bits. */
static const struct law {
  const char *name, *with_constant;
  enum operator_kind fold; /* the operator on a pixel and a constant */
  enum operator_kind join; /* the one that makes one constant of two in a row */
  int neutral;
  bool zero_absorbs;
} LAWS[] = {
    {"add", "add_const", OPERATOR_ADD, OPERATOR_ADD, 0, false},
    {"sub", "sub_const", OPERATOR_SUBTRACT, OPERATOR_ADD, 0, false},
    {"mul", "mul_const", OPERATOR_MULTIPLY, OPERATOR_MULTIPLY, 1, true},
    {"and", "and_const", OPERATOR_AND, OPERATOR_AND, -1, true},
    {"or", "or_const", OPERATOR_OR, OPERATOR_OR, 0, false},
    {"xor", "xor_const", OPERATOR_XOR, OPERATOR_XOR, 0, false},
};

/* The others that leave a pixel as it is for one constant. */
static const struct {
  const char *name;
  int neutral;
} NEUTRALS[] = {{"addsat_const", 0}, {"subsat_const", 0}, {"div_const", 1}};

static const char *const IDEMPOTENT[] = {"and", "or"};
static const char *const SELF_CANCELLING[] = {"sub", "subsat", "absdiff", "xor"};

/* `not` reverses the order of pixels, and swaps the least with the greatest. */
static const char *const DUALS[][2] = {
    {"inf", "sup"}, {"and", "or"}, {"erode_8c", "dilate_8c"}, {"erode_6c", "dilate_6c"}};

static bool is_among(const struct node *node, const char *const *names, size_t count) {
  return has_string(&(struct strings){.items = (const char **)names, .count = count},
                    node->intrinsic->name);
}

static bool is_flat(const struct node *image) {
  return is_operator(image, "set_constant");
}

static struct node *flat(struct residual *residual, const struct node *model, struct node *value) {
  return add_like(residual, model, "set_constant", OPERANDS(value));
}

/* Each rule returns NULL if it does not apply. */

static struct node *fold_constant(struct residual *residual, const struct node *model,
                                  const struct law *law, struct node *source,
                                  struct node *constant) {
  if (is_integer(constant, law->neutral))
    return source;
  if (law->zero_absorbs && is_integer(constant, 0))
    return flat(residual, model, constant);
  if (is_flat(source))
    return flat(residual, model, binary(residual, law->fold, input(source, 0), constant));
  if (is_operator(source, law->with_constant))
    return add_like(
        residual, model, law->with_constant,
        OPERANDS(input(source, 0), binary(residual, law->join, input(source, 1), constant)));
  return NULL;
}

static struct node *apply_law(struct residual *residual, struct node *node, const struct law *law) {
  if (is_operator(node, law->with_constant))
    return fold_constant(residual, node, law, input(node, 0), input(node, 1));
  if (!is_operator(node, law->name))
    return NULL;
  const size_t side = operator_of(node)->commutes && is_flat(input(node, 0)) ? 0 : 1;
  if (!is_flat(input(node, side)))
    return NULL;
  struct node *source = input(node, !side), *constant = input(input(node, side), 0);
  struct node *folded = fold_constant(residual, node, law, source, constant);
  return folded ? folded : add_like(residual, node, law->with_constant, OPERANDS(source, constant));
}

/* Whether an image is all the greatest pixel, or all the least, at both depths. */
static bool is_extreme(const struct node *image, bool greatest) {
  return is_flat(image) && is_constant(input(image, 0)) &&
         (int16_t)input(image, 0)->integer == (greatest ? INT16_MAX : INT16_MIN);
}

static struct node *absorb(struct node *node) {
  const bool is_inf = is_operator(node, "inf");
  for (size_t side = 0; side < 2 && (is_inf || is_operator(node, "sup")); side++)
    if (is_extreme(input(node, !side), is_inf) ||
        is_within(input(node, side), input(node, !side), is_inf))
      return input(node, side);
  return NULL;
}

static struct node *apply_identities(struct residual *residual, struct node *node) {
  struct node *first = input(node, 0);
  const bool is_doubled = node->operands.count == 2 && first == input(node, 1);
  if (is_doubled && is_among(node, IDEMPOTENT, COUNT(IDEMPOTENT)))
    return first;
  if (is_doubled && is_among(node, SELF_CANCELLING, COUNT(SELF_CANCELLING)))
    return flat(residual, node, integer_constant(residual, int_type, 0));
  for (size_t index = 0; index < COUNT(NEUTRALS); index++)
    if (is_operator(node, NEUTRALS[index].name) &&
        is_integer(input(node, 1), NEUTRALS[index].neutral))
      return first;
  return keeps_centre(node) && is_flat(first) ? first : NULL;
}

/* The image of which this one is the `not`, if that comes at no cost. */
static struct node *opposite(struct residual *residual, struct node *image) {
  if (is_flat(image))
    return flat(
        residual, image,
        binary(residual, OPERATOR_XOR, input(image, 0), integer_constant(residual, int_type, -1)));
  return is_operator(image, "not") ? input(image, 0) : NULL;
}

/* Moves a `not` past its consumer, where it may meet another. */
static struct node *apply_duality(struct residual *residual, struct node *node) {
  if (is_operator(node, "not"))
    return opposite(residual, input(node, 0));
  const char *dual = NULL;
  for (size_t index = 0; index < 2 * COUNT(DUALS); index++)
    dual = is_operator(node, DUALS[index / 2][index % 2]) ? DUALS[index / 2][!(index % 2)] : dual;
  bool has_not = false;
  EACH (each, node->operands) {
    has_not |= is_operator(*each, "not");
    if (!dual || ((*each)->type == pixels_type && !is_operator(*each, "not") && !is_flat(*each)))
      return NULL;
  }
  if (!has_not)
    return NULL;
  struct nodes operands = {0};
  EACH (each, node->operands)
    APPEND(residual->arena, &operands,
           (*each)->type == pixels_type ? opposite(residual, *each) : *each);
  return add_like(residual, node, "not", OPERANDS(add_like(residual, node, dual, operands)));
}

/* A threshold that only selects pixels need not be made as an image. */
static struct node *select_directly(struct residual *residual, struct node *node) {
  const struct node *marker = input(node, 0);
  if (!is_operator(node, "replace_const") || !is_operator(marker, "threshold") ||
      !is_integer(input(marker, 3), 1))
    return NULL;
  return add_like(residual, node, "replace_between",
                  OPERANDS(input(marker, 0), input(node, 1), input(marker, 1), input(marker, 2),
                           input(node, 2)));
}

static struct node *reduce(struct residual *residual, struct node *node, void *context) {
  (void)context;
  if (!is_operation(node))
    return node;
  struct node *reduced = apply_identities(residual, node);
  for (size_t index = 0; index < COUNT(LAWS) && !reduced; index++)
    reduced = apply_law(residual, node, &LAWS[index]);
  reduced = reduced ? reduced : absorb(node);
  reduced = reduced ? reduced : select_directly(residual, node);
  reduced = reduced ? reduced : apply_duality(residual, node);
  return reduced ? reduced : node;
}

void apply_algebra(struct residual *residual) {
  rewrite(residual, reduce, NULL);
}
