/* Erosions and dilations whose neighbours or count are known only at run time. */
#include "runtime/image/graph.h"

#include <weft/variant.h>

#ifdef WEFT_VARIANT
#define extreme_of_taps WEFT_LOCAL(extreme_of_taps)

/* The scalars are the column of each tap on even rows, and then on odd rows. */
WEFT_INLINE void extreme_of_taps(const struct weft_row *row, bool dilates, int count) {
  const int first_scalar = weft_mirror(row) > 0 ? 0 : count;
  const weft_pixel *sources[9];
#pragma GCC unroll 9
  for (int tap = 0; tap < count; tap++)
    sources[tap] = (const weft_pixel *)weft_tap(row, tap) + weft_scalar(row, first_scalar + tap);
  weft_pixel *const output = weft_output(row, 0);
  WEFT_EACH_VECTOR (row, x) {
    weft_vector extreme = weft_at(sources[0], x);
#pragma GCC unroll 9
    for (int tap = 1; tap < count; tap++) {
      const weft_vector value = weft_at(sources[tap], x);
      extreme = dilates ? weft_sup(extreme, value) : weft_inf(extreme, value);
    }
    weft_put(output, x, extreme);
  }
}

#define KERNELS_OF(count)                                                                          \
  WEFT_KERNEL(erode_##count) {                                                                     \
    extreme_of_taps(row, false, count);                                                            \
  }                                                                                                \
  WEFT_KERNEL(dilate_##count) {                                                                    \
    extreme_of_taps(row, true, count);                                                             \
  }
KERNELS_OF(2)
KERNELS_OF(3)
KERNELS_OF(5)
KERNELS_OF(7)
KERNELS_OF(9)

#include "runtime/image/morphology.c"
#else

enum {
  NEIGHBOURS = 9,
  CENTRE = 4,
  LONGEST_CHAIN = 4096, /* of steps that do not collapse, each of which needs a ring */
};

static const struct {
  int32_t tap_count;
  weft_kernel_function *variants[2][WEFT_VARIANT_COUNT];
} kernels[] = {
    {2, {WEFT_VARIANTS(erode_2), WEFT_VARIANTS(dilate_2)}},
    {3, {WEFT_VARIANTS(erode_3), WEFT_VARIANTS(dilate_3)}},
    {5, {WEFT_VARIANTS(erode_5), WEFT_VARIANTS(dilate_5)}},
    {7, {WEFT_VARIANTS(erode_7), WEFT_VARIANTS(dilate_7)}},
    {9, {WEFT_VARIANTS(erode_9), WEFT_VARIANTS(dilate_9)}},
};

struct offset {
  int32_t right, down;
};

/* The pixels that one step takes the extreme of. */
struct stencil {
  int32_t count;
  struct offset offsets[NEIGHBOURS];
  bool hexagonal;
  enum weft_border border;
};

/* A sequence of steps under construction. */
struct chain {
  struct weft_stage *stage;
  struct line *line; /* the last so far */
  bool dilates;
};

static enum weft_border neutral_border(const struct chain *chain) {
  return chain->dilates ? WEFT_LOWEST : WEFT_HIGHEST;
}

/* Takes the smallest kernel with enough taps, and repeats an offset in those left over. */
static void add_stencil(struct chain *chain, const struct stencil *stencil) {
  size_t choice = 0;
  while (kernels[choice].tap_count < stencil->count)
    choice++;
  const int32_t count = kernels[choice].tap_count;
  struct weft_tap taps[NEIGHBOURS];
  int32_t columns[2 * NEIGHBOURS];
  for (int32_t tap = 0; tap < count; tap++) {
    const struct offset offset = stencil->offsets[tap < stencil->count ? tap : 0];
    const bool mirrors = stencil->hexagonal && offset.down != 0;
    const int32_t reach = (int32_t)weft_magnitude(offset.right);
    columns[tap] = offset.right;
    columns[count + tap] = mirrors ? -offset.right : offset.right;
    taps[tap] = (struct weft_tap){.down = offset.down,
                                  .left = mirrors || offset.right < 0 ? reach : 0,
                                  .right = mirrors || offset.right > 0 ? reach : 0,
                                  .border = stencil->border};
  }
  const struct weft_kernel kernel = {.variants = kernels[choice].variants[chain->dilates],
                                     .input_count = 1,
                                     .tap_count = count,
                                     .scalar_count = 2 * count,
                                     .output_count = 1,
                                     .taps = taps};
  if (chain->line)
    chain->line = weft_first_output(
        weft_add_step(chain->stage, &kernel, chain->line->depth, &chain->line, columns));
}

/* ---- Kernels that collapse ---- */

/* A set of neighbours has bit i for entry i of the kernel. */
static bool selects(unsigned set, int32_t right, int32_t down) {
  return set >> (CENTRE + 3 * down + right) & 1;
}

/* n steps along a line through the centre reach the pixels up to n away, on the selected sides:
 * the area is convex, so no path to one of them leaves it. A window that reaches r grows by s when
 * joined with the windows s away. Where one of those is centred outside the area it is left out,
 * and the middle one must cover for it, so s <= r + 1. On both sides of an axis the nearest window
 * can stand in, being part of the result, and then any s <= 2r + 1 leaves no gap. */
static void add_ladder(struct chain *chain, unsigned set, struct offset direction, uint64_t count) {
  const bool backward = selects(set, -direction.right, -direction.down);
  const bool forward = selects(set, direction.right, direction.down);
  const bool triples = backward && forward && !(direction.right && direction.down);
  const struct weft_size size = chain->stage->size;
  const uint64_t longest = (uint64_t)(direction.down ? size.height : size.width) - 1;
  const int64_t wanted = (int64_t)(count < longest ? count : longest);
  for (int64_t reach = 0; reach < wanted && (backward || forward);) {
    const int32_t step = (int32_t)weft_clamp((triples ? 2 * reach : reach) + 1, 1, wanted - reach);
    const struct offset ahead = {step * direction.right, step * direction.down};
    struct stencil rung = {.count = 1, .border = triples ? WEFT_NEAREST : neutral_border(chain)};
    if (backward)
      rung.offsets[rung.count++] = (struct offset){-ahead.right, -ahead.down};
    if (forward)
      rung.offsets[rung.count++] = ahead;
    add_stencil(chain, &rung);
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

static bool add_ladders(struct chain *chain, unsigned set, uint64_t count) {
  enum { FALLING_DIAGONAL = 0421, RISING_DIAGONAL = 0124 };
  if (!selects(set, 0, 0))
    return false;
  if (is_rectangle(set)) {
    add_ladder(chain, set, (struct offset){0, 1}, count); /* first: it needs no padded copy */
    add_ladder(chain, set, (struct offset){1, 0}, count);
  } else if (!(set & ~FALLING_DIAGONAL)) {
    add_ladder(chain, set, (struct offset){1, 1}, count);
  } else if (!(set & ~RISING_DIAGONAL)) {
    add_ladder(chain, set, (struct offset){-1, 1}, count);
  } else {
    return false;
  }
  return true;
}

/* ---- Any kernel ---- */

static void add_each_step(struct chain *chain, unsigned set, bool hexagonal, uint64_t count) {
  struct stencil stencil = {.hexagonal = hexagonal, .border = neutral_border(chain)};
  for (int32_t index = 0; index < NEIGHBOURS; index++)
    if (set >> index & 1)
      stencil.offsets[stencil.count++] = (struct offset){index % 3 - 1, index / 3 - 1};
  if (set == 0) { /* with no neighbours the result is the border, however often it is taken */
    stencil.offsets[stencil.count++] = (struct offset){0, -chain->stage->size.height};
    count = 1;
  }
  if (count > LONGEST_CHAIN)
    chain->line = weft_fail(chain->stage->run, "too many steps of a kernel that does not collapse");
  for (; count > 0 && chain->line; count--)
    add_stencil(chain, &stencil);
}

/* Whether odd rows of the hexagonal grid see other neighbours than even rows do. */
static bool changes_when_mirrored(unsigned set) {
  return selects(set, -1, -1) != selects(set, 1, -1) || selects(set, -1, 1) != selects(set, 1, 1);
}

weft_line weft_morphology(struct weft_stage *stage, weft_line source, enum weft_morphology kind,
                          const int32_t neighbours[9], uint64_t count) {
  struct chain chain = {stage, weft_numbered_line(stage, source),
                        kind == WEFT_DILATE_8C || kind == WEFT_DILATE_6C};
  if (!chain.line || count == 0)
    return weft_number_line(stage, chain.line);
  unsigned set = 0;
  for (int index = 0; index < NEIGHBOURS; index++)
    set |= (unsigned)(neighbours[index] != 0) << index;
  const bool hexagonal =
      (kind == WEFT_ERODE_6C || kind == WEFT_DILATE_6C) && changes_when_mirrored(set);
  if (hexagonal || !add_ladders(&chain, set, count))
    add_each_step(&chain, set, hexagonal, count);
  return weft_number_line(stage, chain.line);
}

#endif
