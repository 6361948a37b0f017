/* Narrower lanes: windows over 16-bit images run at 8 bits where few enough values matter.
 *
 * An image has a *twin* at 8 bits if its pixels are proved to lie in 0..255, or if it is a mask,
 * all 0 or the greatest pixel. A window only picks one of the pixels that it sees, so it can work
 * on the twin. It also commutes with any map that keeps their order; so before windows that end in
 * a threshold, all the values below its range can be made one, and all those above it another.
 *
 * All this is right at 8 bits too, where it only adds work, so it is done for programs that are
 * seen to make 16-bit images. */
#include "transforms/image/passes.h"

enum content { CONTENT_ANY, CONTENT_BYTES, CONTENT_MASK };

struct narrower {
  struct map twins;    /* by node */
  struct map contents; /* by node, for the twins' wide forms */
  struct map feeds_window;
  struct map subjects; /* by class of size */
};

static bool is_within(const struct node *scalar, int64_t least, int64_t greatest) {
  return is_constant(scalar) && scalar->integer >= least && scalar->integer <= greatest;
}

static bool is_lattice(const struct node *node) {
  return is_operator(node, "inf") || is_operator(node, "sup");
}

static bool is_bitwise(const struct node *node) {
  return is_operator(node, "and") || is_operator(node, "or") || is_operator(node, "xor");
}

static enum content content_of(const struct narrower *narrower, const struct node *node) {
  const enum content *known = map_find_address(&narrower->contents, node);
  return known ? *known : CONTENT_ANY;
}

static enum content find_content(const struct narrower *narrower, const struct node *node) {
  const enum content first = content_of(narrower, input(node, 0));
  if (is_operator(node, "threshold") && is_integer(input(node, 3), 1))
    return CONTENT_MASK;
  if (is_operator(node, "threshold") && is_integer(input(node, 3), 0))
    return is_within(input(node, 1), 0, INT32_MAX) && is_within(input(node, 2), 0, UINT8_MAX)
               ? CONTENT_BYTES
               : first;
  if (is_operator(node, "log2") ||
      ((is_operator(node, "and_const") || (first && is_operator(node, "inf_const"))) &&
       is_within(input(node, 1), 0, UINT8_MAX)))
    return CONTENT_BYTES;
  if (has_form(node, FORM_WINDOW))
    return first;
  const bool mixes = is_lattice(node) || is_bitwise(node);
  return mixes && first == content_of(narrower, input(node, 1)) ? first : CONTENT_ANY;
}

/* A node whose subject has the size of `node`, and 8 bits. */
static const struct node *narrow_model(struct residual *residual, struct narrower *narrower,
                                       const struct node *node) {
  void **slot = map_address_slot(residual->arena, &narrower->subjects, size_of(node));
  if (!*slot) {
    struct image *image = arena_copy(residual->arena, node->subject, sizeof *image);
    image->depth = NEW(residual->arena, struct shape_class, .is_narrow = true);
    *slot = NEW(residual->arena, struct node, .subject = image);
  }
  return *slot;
}

static struct node *twin_of(struct residual *residual, struct narrower *narrower,
                            struct node *image) {
  struct node *twin = map_find_address(&narrower->twins, image);
  return twin
             ? twin
             : add_like(residual, narrow_model(residual, narrower, image), "cast", OPERANDS(image));
}

static struct node *binarized(struct residual *residual, const struct node *model,
                              struct node *image, int64_t greatest) {
  struct node *one = integer_constant(residual, int_type, 1);
  return add_like(residual, model, "threshold",
                  OPERANDS(image, one, integer_constant(residual, int_type, greatest), one));
}

/* The wide image that a twin stands for. It is dropped if only twins need it. */
static struct node *widened(struct residual *residual, struct narrower *narrower,
                            const struct node *model, struct node *twin, enum content content) {
  struct node *wide = add_like(residual, model, "cast", OPERANDS(twin));
  wide = content == CONTENT_MASK ? binarized(residual, model, wide, UINT8_MAX) : wide;
  *map_address_slot(residual->arena, &narrower->twins, wide) = twin;
  return wide;
}

/* The operation again, at 8 bits, with other images. */
static struct node *narrow_copy(struct residual *residual, struct narrower *narrower,
                                const struct node *node, struct node *first, struct node *second) {
  struct node *copy = add_like(residual, narrow_model(residual, narrower, node),
                               node->intrinsic->name, node->operands);
  copy->operands.items[0] = first;
  if (second)
    copy->operands.items[1] = second;
  return copy;
}

/* ---- Before a threshold ---- */

static bool is_private_window(const struct node *node, const struct block *block) {
  return has_form(node, FORM_WINDOW) && node->uses == 1 && node->home == block;
}

/* The windows that end in `image`, on 0 for pixels below `least`, 1 for that one, and so on. */
static struct node *clamped(struct residual *residual, struct narrower *narrower,
                            struct node *image, const struct node *model, int64_t least,
                            int64_t ceiling) {
  if (is_private_window(image, residual->current))
    return narrow_copy(residual, narrower, image,
                       clamped(residual, narrower, input(image, 0), model, least, ceiling), NULL);
  const struct {
    const char *name;
    int64_t constant;
  } steps[] = {{"subsat_const", least - 1}, {"sup_const", 0}, {"inf_const", ceiling}};
  for (size_t index = 0; index < COUNT(steps); index++)
    image = add_like(residual, model, steps[index].name,
                     OPERANDS(image, integer_constant(residual, int_type, steps[index].constant)));
  return twin_of(residual, narrower, image);
}

static struct node *narrow_threshold(struct residual *residual, struct narrower *narrower,
                                     struct node *node) {
  struct node *source = input(node, 0);
  if (!is_private_window(source, residual->current) ||
      !is_within(input(node, 1), INT16_MIN, INT16_MAX) ||
      !is_within(input(node, 2), input(node, 1)->integer, INT32_MAX))
    return node;
  const int64_t least = input(node, 1)->integer, greatest = input(node, 2)->integer;
  const bool is_open = greatest >= INT16_MAX;
  const int64_t count = is_open ? 1 : greatest - least + 1;
  if (count >= UINT8_MAX)
    return node;
  struct node *levels = clamped(residual, narrower, source, node, least, count + !is_open);
  return widened(residual, narrower, node, binarized(residual, levels, levels, count),
                 CONTENT_MASK);
}

/* ---- The pass ---- */

static struct node *narrow_node(struct residual *residual, struct narrower *narrower,
                                struct node *node, enum content content) {
  struct node *first = input(node, 0);
  if (is_operator(node, "threshold"))
    return content == CONTENT_MASK ? narrow_threshold(residual, narrower, node) : node;
  const bool has_twin = map_find_address(&narrower->twins, first);
  /* One window alone would not repay the casts. */
  if (has_form(node, FORM_WINDOW) && (has_twin || map_find_address(&narrower->feeds_window, node)))
    return widened(residual, narrower, node,
                   narrow_copy(residual, narrower, node, twin_of(residual, narrower, first), NULL),
                   content);
  if ((is_lattice(node) || is_bitwise(node)) && has_twin &&
      map_find_address(&narrower->twins, input(node, 1)))
    return widened(residual, narrower, node,
                   narrow_copy(residual, narrower, node, twin_of(residual, narrower, first),
                               twin_of(residual, narrower, input(node, 1))),
                   content);
  return node;
}

static struct node *narrow(struct residual *residual, struct node *node, void *context) {
  struct narrower *narrower = context;
  const enum content content = is_operation(node) ? find_content(narrower, node) : CONTENT_ANY;
  if (!content)
    return node;
  node = narrow_node(residual, narrower, node, content);
  *map_address_slot(residual->arena, &narrower->contents, node) =
      arena_copy(residual->arena, &content, sizeof content);
  return node;
}

void narrow_lanes(struct residual *residual) {
  struct narrower narrower = {0};
  const struct nodes nodes = all_nodes(residual->arena, residual->top);
  EACH (node, nodes)
    if (has_form(*node, FORM_WINDOW))
      *map_address_slot(residual->arena, &narrower.feeds_window, input(*node, 0)) = *node;
  rewrite(residual, narrow, &narrower);
}
