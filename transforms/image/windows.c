/* Chains become windows. Steps by rectangles that hold their centre add up to one rectangle, and
 * steps along one diagonal to one line. That is exact at the border too: a pixel of the window that
 * lies in the image is reached from the centre by steps that all stay in it, since both are convex.
 * Kernels without a centre, other shapes and hexagonal ones are left as steps. */
#include "transforms/image/passes.h"

#include <weft/cuda/jobs.h>

/* A wider window is left to the runtime, which knows the image's size. */
struct limits {
  int64_t steps, span;
};

struct window {
  int64_t slope; /* 1 if the line falls to the right, -1 if it rises */
  int64_t left, right, up, down;
};

static int mask_of(struct window window) {
  int mask = 0;
  for (int64_t y = -window.up; y <= window.down; y++)
    for (int64_t x = -window.left; x <= window.right; x++)
      if (!window.slope || y == window.slope * x)
        mask |= 1 << (3 * (y + 1) + x + 1);
  return mask;
}

static bool find_window(int mask, struct window *window) {
  const struct window bounds = {0, (mask & 0111) != 0, (mask & 0444) != 0, (mask & 0007) != 0,
                                (mask & 0700) != 0};
  const int64_t slopes[] = {0, 1, -1};
  for (size_t index = 0; index < COUNT(slopes); index++) {
    *window = bounds;
    window->slope = slopes[index];
    if (mask_of(*window) == mask)
      return true;
  }
  return false;
}

static struct window window_of(const struct node *node) {
  return (struct window){input(node, WINDOW_SLOPE)->integer, input(node, WINDOW_LEFT)->integer,
                         input(node, WINDOW_RIGHT)->integer, input(node, WINDOW_UP)->integer,
                         input(node, WINDOW_DOWN)->integer};
}

static struct window widened(struct window window, struct window step, int64_t count) {
  return (struct window){step.slope, window.left + count * step.left,
                         window.right + count * step.right, window.up + count * step.up,
                         window.down + count * step.down};
}

static bool is_modest(struct window window, const struct limits *limits) {
  return window.left + window.right <= limits->span && window.up + window.down <= limits->span;
}

static struct node *collapse(struct residual *residual, struct node *node, void *context) {
  const struct limits *limits = context;
  struct window step;
  if (!has_form(node, FORM_MORPHOLOGY) || !is_integer(input(node, MORPHOLOGY_IS_HEXAGONAL), 0) ||
      !is_constant(input(node, MORPHOLOGY_COUNT)) ||
      (uint64_t)input(node, MORPHOLOGY_COUNT)->integer > (uint64_t)limits->steps ||
      !find_window(neighbour_mask(node, MORPHOLOGY_NEIGHBOURS), &step))
    return node;
  const int64_t count = input(node, MORPHOLOGY_COUNT)->integer;
  const char *name = operator_of(node)->takes_greatest ? "dilate_window" : "erode_window";
  struct node *source = input(node, 0);
  struct window window = widened((struct window){0}, step, count);
  if (is_operator(source, name) && source->uses == 1 && source->home == residual->current &&
      window_of(source).slope == step.slope &&
      is_modest(widened(window_of(source), step, count), limits)) {
    window = widened(window_of(source), step, count);
    source = input(source, 0);
  }
  return add_like(residual, node, name,
                  OPERANDS(source, integer_constant(residual, int_type, window.slope),
                           integer_constant(residual, int_type, window.left),
                           integer_constant(residual, int_type, window.right),
                           integer_constant(residual, int_type, window.up),
                           integer_constant(residual, int_type, window.down)));
}

void collapse_chains(struct residual *residual) {
  rewrite(residual, collapse, &(struct limits){4096, 4096});
}

void collapse_short_chains(struct residual *residual) {
  rewrite(residual, collapse, &(struct limits){WEFT_TILE_SPAN / 2, WEFT_TILE_SPAN});
}
