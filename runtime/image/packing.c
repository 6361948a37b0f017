/* The steps that lead into and out of packed masks; see weft/vector/packing.h. */
#include "runtime/image/copy.h"
#include "runtime/image/graph.h"
#include "runtime/image/instruction_set.h"

#include <weft/variant.h>

#ifdef WEFT_VARIANT
#define shift_in WEFT_LOCAL(shift_in)

/* As in weft_threshold(), one comparison tests both bounds. The bits are those of pixels outside.
 */
WEFT_INLINE weft_vector shift_in(weft_vector bits, weft_vector pixels, weft_vector offset,
                                 weft_vector limit) {
  return bits + bits - weft_greater(pixels + offset, limit);
}

WEFT_KERNEL(pack) {
  const weft_pixel *const source = weft_tap(row, 0);
  weft_pixel *const output = weft_output(row, 0);
  const ptrdiff_t width = row->width;
  const struct weft_packing packing =
      weft_packing(width, weft_scalar(row, 0), WEFT_BITS, WEFT_LANES);
  const int64_t least = weft_clamp(weft_scalar(row, 1), WEFT_PIXEL_MIN, INT32_MAX);
  const int64_t greatest = weft_clamp(weft_scalar(row, 2), INT32_MIN, WEFT_PIXEL_MAX);
  const weft_vector offset = weft_splat((1 << (WEFT_BITS - 1)) - least);
  const weft_vector limit = weft_splat(greatest) + offset;
  const weft_vector possible = weft_splat(least <= greatest ? -1 : 0);
  const int count = weft_segment_count(WEFT_BITS);
  for (ptrdiff_t x = 0; x < packing.segment; x += WEFT_LANES) {
    weft_vector bits = weft_splat(0);
    ptrdiff_t column = x + (count - 1) * packing.segment;
    for (; column >= 0 && column + WEFT_LANES > width; column -= packing.segment)
      bits = shift_in(bits, weft_at_end(source, column, width), offset, limit);
#pragma GCC unroll 4
    for (; column >= 0; column -= packing.segment)
      bits = shift_in(bits, weft_at(source, column), offset, limit);
    weft_put_at_end(output, packing.halo + x, packing.width, ~bits & possible);
  }
  /* A halo is the same lanes a segment away, with every bit in the next place. */
  for (ptrdiff_t x = packing.halo - WEFT_LANES; x >= 0; x -= WEFT_LANES)
    weft_put(output, x, weft_at(output, x + packing.segment) << 1);
  for (ptrdiff_t x = packing.halo + packing.segment; x < packing.width; x += WEFT_LANES)
    weft_put(output, x, weft_at(output, x - packing.segment) >> 1);
}

WEFT_KERNEL(unpack) {
  const ptrdiff_t width = row->width;
  const struct weft_packing packing =
      weft_packing(width, weft_scalar(row, 0), WEFT_BITS, WEFT_LANES);
  const weft_pixel *const source = (const weft_pixel *)weft_tap(row, 0) + packing.halo;
  weft_pixel *output = weft_output(row, 0);
  weft_vector bit = weft_splat(1);
  for (ptrdiff_t start = 0; start < width; start += packing.segment, bit += bit) {
    const ptrdiff_t length = weft_clamp(width - start, 0, packing.segment);
    ptrdiff_t x = 0;
    for (; x <= length - WEFT_LANES; x += WEFT_LANES)
      weft_put(output, start + x, weft_equal(weft_at(source, x) & bit, bit) & weft_highest());
    if (x < length) {
      const weft_vector bits = weft_at_end(source, x, packing.width - packing.halo);
      weft_put_at_end(output, start + x, width, weft_equal(bits & bit, bit) & weft_highest());
    }
  }
}

#include "runtime/image/packing.c"
#else

static weft_line add_conversion(struct weft_stage *stage, weft_kernel_function *const *variants,
                                weft_line number, const int32_t scalars[3]) {
  struct line *const source = weft_numbered_line(stage, number);
  struct weft_kernel kernel = weft_copy_kernel;
  kernel.variants = variants;
  kernel.scalar_count = 3;
  const struct step *const step =
      source ? weft_add_step(stage, &kernel, source->depth, &source, scalars) : NULL;
  return weft_number_line(stage, weft_first_output(step));
}

weft_line weft_pack(struct weft_stage *stage, weft_line source, int32_t reach, int32_t least,
                    int32_t greatest) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(pack);
  return add_conversion(stage, variants, source, (const int32_t[]){reach, least, greatest});
}

weft_line weft_unpack(struct weft_stage *stage, weft_line source, int32_t reach) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(unpack);
  return add_conversion(stage, variants, source, (const int32_t[]){reach, 0, 0});
}

/* Its rows are all one, which is made here and read like an image. */
weft_line weft_packed_area(struct weft_stage *stage, uint32_t depth, int32_t reach) {
  const size_t pixel_bytes = weft_pixel_bytes(depth);
  unsigned char *const lanes =
      stage ? weft_stage_allocate(stage, (size_t)stage->size.width, pixel_bytes) : NULL;
  struct line *const line = lanes ? weft_make_line(stage, depth) : NULL;
  if (!line)
    return 0;
  const ptrdiff_t width = stage->size.width;
  const struct weft_packing packing =
      weft_packing(width, reach, depth, (ptrdiff_t)(weft_vector_bytes() / pixel_bytes));
  for (int segment = 0; segment < weft_segment_count(depth); segment++) {
    const ptrdiff_t start = segment * packing.segment - packing.halo;
    const ptrdiff_t end = weft_clamp(width - start, 0, packing.width);
    for (ptrdiff_t x = start < 0 ? -start : 0; x < end; x++)
      lanes[(size_t)x * pixel_bytes + segment / 8] |= 1U << segment % 8;
  }
  line->view = (struct weft_view){lanes, 0, width, stage->size.height, depth};
  return weft_number_line(stage, weft_add_copy(stage, line, STEP_LOADS));
}

#endif
