#include "runtime/image/copy.h"

#include <string.h>
#include <weft/variant.h>

#ifdef WEFT_VARIANT

/* For a row of some thousand bytes memcpy() may choose string instructions, which start slowly. */
WEFT_KERNEL(copy) {
  const weft_pixel *const source = weft_tap(row, 0);
  weft_pixel *const output = weft_output(row, 0);
  if (row->width < WEFT_LANES) {
    memcpy(output, source, (size_t)row->width * sizeof *source);
    return;
  }
  WEFT_EACH_VECTOR (row, x)
    weft_put(output, x, weft_at(source, x));
}

#if WEFT_BITS == 16
#define byte_lanes WEFT_LOCAL(byte_lanes)
typedef uint8_t byte_lanes __attribute__((vector_size(WEFT_LANES), aligned(1), may_alias));

WEFT_KERNEL(widen) {
  const uint8_t *const source = weft_tap(row, 0);
  weft_pixel *const output = weft_output(row, 0);
  WEFT_EACH_VECTOR (row, x)
    weft_put(output, x, __builtin_convertvector(*(const byte_lanes *)(source + x), weft_vector));
}

WEFT_KERNEL(narrow) {
  const weft_pixel *const source = weft_tap(row, 0);
  uint8_t *const output = weft_output(row, 0);
  WEFT_EACH_VECTOR (row, x)
    *(byte_lanes *)(output + x) = __builtin_convertvector(weft_at(source, x), byte_lanes);
}
#endif

#include "runtime/image/copy.c"
#else

static weft_kernel_function *const copy_variants[] = WEFT_VARIANTS(copy);
static weft_kernel_function *const widen_variants[] = WEFT_VARIANT_TABLE(widen, 16, 16);
static weft_kernel_function *const narrow_variants[] = WEFT_VARIANT_TABLE(narrow, 16, 16);
static const struct weft_tap own_pixel = {0};

const struct weft_kernel weft_copy_kernel = {.variants = copy_variants,
                                             .input_count = 1,
                                             .tap_count = 1,
                                             .output_count = 1,
                                             .taps = &own_pixel};

struct line *weft_add_cast(struct weft_stage *stage, struct line *source, uint32_t depth) {
  if (!source || source->depth == depth)
    return source;
  struct weft_kernel kernel = weft_copy_kernel;
  kernel.variants = depth == 16 ? widen_variants : narrow_variants;
  return weft_first_output(weft_add_step(stage, &kernel, depth, &source, NULL));
}

weft_line weft_cast(struct weft_stage *stage, weft_line source, uint32_t depth) {
  return weft_number_line(stage, weft_add_cast(stage, weft_numbered_line(stage, source), depth));
}

#endif
