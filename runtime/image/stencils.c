#include "runtime/image/stencils.h"

#include <weft/vector/constant.h>

enum { CENTRE = 4 };

/* ---- Kernels that collapse ---- */

static bool selects(unsigned set, int32_t right, int32_t down) {
  return set >> (CENTRE + 3 * down + right) & 1;
}

/* n steps along a line through the centre reach the pixels up to n away, on the selected sides:
 * the area is convex, so no path to one of them leaves it. A window that reaches r grows by s when
 * joined with the windows s away. Where one of those is centred outside the area it is left out,
 * and the middle one must cover for it, so s <= r + 1. On both sides of an axis the nearest window
 * can stand in, being part of the result, and then any s <= 2r + 1 leaves no gap. */
static void add_ladder(const struct stencil_taker *taker, unsigned set, struct offset direction,
                       uint64_t count) {
  const bool backward = selects(set, -direction.right, -direction.down);
  const bool forward = selects(set, direction.right, direction.down);
  const bool triples =
      taker->can_clamp && backward && forward && !(direction.right && direction.down);
  const struct weft_size size = taker->size;
  const uint64_t longest = (uint64_t)(direction.down ? size.height : size.width) - 1;
  const int64_t wanted = (int64_t)(count < longest ? count : longest);
  for (int64_t reach = 0; reach < wanted && (backward || forward);) {
    const int32_t step = (int32_t)weft_clamp((triples ? 2 * reach : reach) + 1, 1, wanted - reach);
    const struct offset ahead = {step * direction.right, step * direction.down};
    struct stencil rung = {.count = 1, .clamps = triples};
    if (backward)
      rung.offsets[rung.count++] = (struct offset){-ahead.right, -ahead.down};
    if (forward)
      rung.offsets[rung.count++] = ahead;
    taker->take(taker->context, &rung, 1);
    reach += step;
  }
}

/* Whether the set is the product of its middle row and its middle column. */
static bool is_rectangle(unsigned set) {
  for (int32_t down = -1; down <= 1; down++)
    for (int32_t right = -1; right <= 1; right++)
      if (selects(set, right, down) != (selects(set, right, 0) && selects(set, 0, down)))
        return false;
  return true;
}

static bool add_ladders(const struct stencil_taker *taker, unsigned set, uint64_t count) {
  enum { FALLING_DIAGONAL = 0421, RISING_DIAGONAL = 0124 };
  if (!selects(set, 0, 0))
    return false;
  if (is_rectangle(set)) {
    add_ladder(taker, set, (struct offset){0, 1}, count); /* first: it needs no padded copy */
    add_ladder(taker, set, (struct offset){1, 0}, count);
  } else if (!(set & ~FALLING_DIAGONAL)) {
    add_ladder(taker, set, (struct offset){1, 1}, count);
  } else if (!(set & ~RISING_DIAGONAL)) {
    add_ladder(taker, set, (struct offset){-1, 1}, count);
  } else {
    return false;
  }
  return true;
}

/* ---- Any kernel ---- */

static void add_each_step(const struct stencil_taker *taker, unsigned set, bool hexagonal,
                          uint64_t count) {
  struct stencil stencil = {.hexagonal = hexagonal};
  for (int32_t index = 0; index < NEIGHBOURS; index++)
    if (set >> index & 1)
      stencil.offsets[stencil.count++] = (struct offset){index % 3 - 1, index / 3 - 1};
  if (set == 0) { /* with no neighbours the result is the border, however often it is taken */
    stencil.offsets[stencil.count++] = (struct offset){0, -taker->size.height};
    count = 1;
  }
  taker->take(taker->context, &stencil, count);
}

/* Whether odd rows of the hexagonal grid see other neighbours than even rows do. */
static bool changes_when_mirrored(unsigned set) {
  return selects(set, -1, -1) != selects(set, 1, -1) || selects(set, -1, 1) != selects(set, 1, 1);
}

unsigned weft_neighbour_set(const int32_t neighbours[NEIGHBOURS]) {
  unsigned set = 0;
  for (int index = 0; index < NEIGHBOURS; index++)
    set |= (unsigned)(neighbours[index] != 0) << index;
  return set;
}

void weft_plan_stencils(const struct stencil_taker *taker, enum weft_morphology kind,
                        const int32_t neighbours[NEIGHBOURS], uint64_t count) {
  if (count == 0)
    return;
  const unsigned set = weft_neighbour_set(neighbours);
  const bool hexagonal = weft_is_hexagonal(kind) && changes_when_mirrored(set);
  if (hexagonal || !add_ladders(taker, set, count))
    add_each_step(taker, set, hexagonal, count);
}
