/* Erosions and dilations whose neighbours or count are known only at run time. */
#include "runtime/image/graph.h"
#include "runtime/image/stencils.h"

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

enum { LONGEST_CHAIN = 4096 }; /* of steps that do not collapse, each of which needs a ring */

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
                                  .border = stencil->clamps ? WEFT_NEAREST : neutral_border(chain)};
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

static void add_stencils(void *context, const struct stencil *stencil, uint64_t repeats) {
  struct chain *const chain = context;
  if (repeats > LONGEST_CHAIN)
    chain->line = weft_fail(chain->stage->run, "too many steps of a kernel that does not collapse");
  for (; repeats > 0 && chain->line; repeats--)
    add_stencil(chain, stencil);
}

weft_line weft_morphology(struct weft_stage *stage, weft_line source, enum weft_morphology kind,
                          const int32_t neighbours[9], uint64_t count) {
  struct chain chain = {stage, weft_numbered_line(stage, source), weft_dilates(kind)};
  if (chain.line)
    weft_plan_stencils(&(struct stencil_taker){stage->size, true, add_stencils, &chain}, kind,
                       neighbours, count);
  return weft_number_line(stage, chain.line);
}

#endif
