/* Narrower lanes: windows whose result is a mask run at one bit a pixel.
 *
 * A mask's pixels are all 0 or the greatest, so a bit says all. And whether an extreme reaches a
 * bound depends only on which pixels reach it, so a threshold can be taken before the windows, infs
 * and sups that lead to it. A tree of such operations is packed at its leaves, and unpacked at its
 * root. */
#include "analyzer/base/numbers.h"
#include "transforms/image/passes.h"

/* Rough times for a row, in one unit. */
enum { PACK_COST = 5, PACKED_WINDOW_COST = 2, TREE_COST = 9, WINDOW_COST = 3, REACH_LIMIT = 96 };

struct masks {
  struct map all;
  struct map inner; /* those that are a part of their consumer's tree */
};

/* What packing a tree would do. */
struct estimate {
  int64_t spent, saved;
  int64_t reach; /* sideways, of all its windows in a row */
};

struct tree {
  struct residual *residual;
  const struct masks *masks;
  const struct node *root;
  struct node *reach, *area;
};

static bool is_binarizing(const struct node *node) {
  return is_operator(node, "threshold") && is_integer(input(node, 3), 1);
}

static bool is_mask(const struct masks *masks, const struct node *node) {
  return map_find_address(&masks->all, node);
}

/* On masks, `and` is `inf`, and `or` is `sup`. */
static const char *as_logic(const struct masks *masks, const struct node *node) {
  if (is_operator(node, "inf") || (is_operator(node, "and") && is_mask(masks, node)))
    return "and";
  return is_operator(node, "sup") || (is_operator(node, "or") && is_mask(masks, node)) ? "or"
                                                                                       : NULL;
}

static bool belongs(const struct tree *tree, const struct node *node) {
  return node == tree->root || (node->uses == 1 && node->home == tree->root->home);
}

static bool is_own_threshold(const struct tree *tree, const struct node *node) {
  return is_binarizing(node) && belongs(tree, node) &&
         (node == tree->root || map_find_address(&tree->masks->inner, node));
}

static bool has_lower_bound(const struct node *threshold) {
  return !is_constant(input(threshold, 1)) || input(threshold, 1)->integer > INT16_MIN;
}

static bool has_upper_bound(const struct node *threshold) {
  return !is_constant(input(threshold, 2)) || input(threshold, 2)->integer < INT16_MAX;
}

/* ---- Whether it pays ---- */

static struct estimate estimate(const struct tree *tree, const struct node *node);

/* Each bound of a threshold needs the tree below it once. */
static struct estimate estimate_through(const struct tree *tree, const struct node *threshold) {
  struct estimate below = estimate(tree, input(threshold, 0));
  below.spent *= 1 + (has_lower_bound(threshold) && has_upper_bound(threshold));
  return below;
}

static bool pays_to_go_through(struct estimate through) {
  return through.spent - through.saved < PACK_COST;
}

static int64_t cost_of_side(int64_t length) {
  return length == 1 ? 0 : WINDOW_COST + (length < 12 ? length / 2 : 6);
}

static struct estimate estimate(const struct tree *tree, const struct node *node) {
  const struct estimate leaf = {.spent = PACK_COST};
  if (!belongs(tree, node))
    return leaf;
  if (is_own_threshold(tree, node)) {
    const struct estimate through = estimate_through(tree, node);
    return pays_to_go_through(through) ? through : leaf;
  }
  if (as_logic(tree->masks, node)) {
    const struct estimate first = estimate(tree, input(node, 0)),
                          second = estimate(tree, input(node, 1));
    return (struct estimate){first.spent + second.spent, first.saved + second.saved,
                             greater(first.reach, second.reach)};
  }
  if (!has_form(node, FORM_WINDOW))
    return leaf;
  const int64_t left = input(node, WINDOW_LEFT)->integer,
                right = input(node, WINDOW_RIGHT)->integer;
  const int64_t height = input(node, WINDOW_UP)->integer + input(node, WINDOW_DOWN)->integer + 1;
  const struct estimate below = estimate(tree, input(node, 0));
  return (struct estimate){below.spent + PACKED_WINDOW_COST,
                           below.saved + cost_of_side(left + right + 1) + cost_of_side(height),
                           below.reach + greater(left, right)};
}

/* ---- The packed tree ---- */

static struct node *add(const struct tree *tree, const char *name, struct nodes operands) {
  return add_like(tree->residual, tree->root, name, operands);
}

static struct node *number_of(const struct tree *tree, int64_t value) {
  return integer_constant(tree->residual, int_type, value);
}

static struct node *pack_threshold(const struct tree *tree, const struct node *threshold);

/* A segment's halo may lie outside the image, where a window must find nothing. */
static struct node *pack_window(const struct tree *tree, const struct node *window,
                                struct node *bits) {
  if (input(window, WINDOW_LEFT)->integer || input(window, WINDOW_RIGHT)->integer)
    bits = operator_of(window)->takes_greatest
               ? add(tree, "and", OPERANDS(bits, tree->area))
               : add(tree, "or", OPERANDS(bits, add(tree, "not", OPERANDS(tree->area))));
  struct node *packed = add(tree, window->intrinsic->name, window->operands);
  packed->operands.items[0] = bits;
  return packed;
}

/* The bits of the pixels that are at least `bound`, or if it is strict, above it. */
static struct node *pack_above(const struct tree *tree, struct node *node, struct node *bound,
                               bool is_strict) {
  if (is_own_threshold(tree, node) && is_integer(bound, 1) && !is_strict)
    return pack_threshold(tree, node);
  if (belongs(tree, node) && as_logic(tree->masks, node)) {
    struct node *first = pack_above(tree, input(node, 0), bound, is_strict);
    return add(tree, as_logic(tree->masks, node),
               OPERANDS(first, pack_above(tree, input(node, 1), bound, is_strict)));
  }
  if (belongs(tree, node) && has_form(node, FORM_WINDOW))
    return pack_window(tree, node, pack_above(tree, input(node, 0), bound, is_strict));
  if (is_strict)
    return add(tree, "not",
               OPERANDS(add(tree, "pack",
                            OPERANDS(node, tree->reach, number_of(tree, INT32_MIN), bound))));
  return add(tree, "pack", OPERANDS(node, tree->reach, bound, number_of(tree, INT32_MAX)));
}

static struct node *pack_threshold(const struct tree *tree, const struct node *threshold) {
  struct node *source = input(threshold, 0), *least = input(threshold, 1),
              *greatest = input(threshold, 2);
  if (!pays_to_go_through(estimate_through(tree, threshold)))
    return add(tree, "pack", OPERANDS(source, tree->reach, least, greatest));
  if (!has_upper_bound(threshold))
    return pack_above(tree, source, least, false);
  struct node *bits = add(tree, "not", OPERANDS(pack_above(tree, source, greatest, true)));
  return has_lower_bound(threshold)
             ? add(tree, "and", OPERANDS(pack_above(tree, source, least, false), bits))
             : bits;
}

static struct node *pack_tree(struct residual *residual, struct node *node, void *masks) {
  struct tree tree = {.residual = residual, .masks = masks, .root = node};
  /* Rows that settle are told by comparing pixels, and a packed row has spare ones. */
  if (!is_mask(masks, node) || map_find_address(&tree.masks->inner, node) ||
      residual->current->may_settle)
    return node;
  const struct estimate whole = estimate(&tree, node);
  if (whole.spent + TREE_COST >= whole.saved || whole.reach > REACH_LIMIT)
    return node;
  tree.reach = number_of(&tree, whole.reach);
  tree.area = add(&tree, "packed_area", OPERANDS(tree.reach));
  return add(&tree, "unpack",
             OPERANDS(pack_above(&tree, node, number_of(&tree, 1), false), tree.reach));
}

static void find_mask(struct arena *arena, struct masks *masks, struct node *node) {
  const bool joins = is_operator(node, "inf") || is_operator(node, "sup") ||
                     is_operator(node, "and") || is_operator(node, "or");
  const size_t count = joins ? 2 : has_form(node, FORM_WINDOW);
  bool all_are_masks = count > 0;
  for (size_t index = 0; index < count; index++)
    all_are_masks &= is_mask(masks, input(node, index));
  if (all_are_masks || is_binarizing(node))
    *map_address_slot(arena, &masks->all, node) = node;
  for (size_t index = 0; index < count && all_are_masks; index++)
    if (input(node, index)->uses == 1 && input(node, index)->home == node->home)
      *map_address_slot(arena, &masks->inner, input(node, index)) = node;
}

void pack_masks(struct residual *residual) {
  struct masks masks = {0};
  count_uses(residual);
  const struct nodes nodes = all_nodes(residual->arena, residual->top);
  EACH (node, nodes)
    find_mask(residual->arena, &masks, *node);
  rewrite(residual, pack_tree, &masks);
}

int packed_reach(const struct node *node) {
  for (; is_operation(node) && !has_form(node, FORM_UNPACK); node = input(node, 0)) {
    if (has_form(node, FORM_PACK))
      return (int)input(node, input(node, 0)->type == pixels_type)->integer;
  }
  return -1;
}
