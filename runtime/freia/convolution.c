/* Convolution.
 *
 * convolve_pixel() is the definition, exact for any kernel. Where a modest kernel fits across the
 * area, convolve_strip() gets the same sums for many pixels at once in 32 bits. */
#include "runtime/freia/failure.h"
#include "runtime/freia/operation.h"

#include <freiaAtomicOp.h>

/* One product takes up to 46 bits, so 2^17 taps could overflow 64. */
__extension__ typedef __int128 exact_sum;

enum { STRIP_WIDTH = 512 };

struct kernel {
  const int32_t *centre;
  ptrdiff_t width, reach_x, reach_y;
};

/* The offsets from `first` to `last`, both included. */
struct span {
  ptrdiff_t first, last;
};

static struct span taps_inside(ptrdiff_t place, ptrdiff_t reach, ptrdiff_t size) {
  return (struct span){larger(-reach, -place), smaller(reach, size - 1 - place)};
}

static int32_t weight_at(struct kernel kernel, ptrdiff_t dx, ptrdiff_t dy) {
  return kernel.centre[dy * kernel.width + dx];
}

static int64_t convolve_pixel(struct area in, struct kernel kernel, ptrdiff_t x, ptrdiff_t y) {
  const struct span rows = taps_inside(y, kernel.reach_y, in.height);
  const struct span columns = taps_inside(x, kernel.reach_x, in.width);
  exact_sum sum = 0, weights = 0;
  for (ptrdiff_t dy = rows.first; dy <= rows.last; dy++)
    for (ptrdiff_t dx = columns.first; dx <= columns.last; dx++) {
      const exact_sum weight = weight_at(kernel, dx, dy);
      sum += weight * load(row_of(in, y + dy), x + dx, in.bpp);
      weights += weight;
    }
  return (int64_t)(weights == 0 ? sum : sum / weights);
}

/* Whether every partial sum fits 32 bits, whatever the pixels. */
static bool is_modest(struct kernel kernel, uint32_t bpp) {
  int64_t room = INT32_MAX / (greatest_pixel(bpp) + 1);
  for (ptrdiff_t dy = -kernel.reach_y; dy <= kernel.reach_y && room >= 0; dy++)
    for (ptrdiff_t dx = -kernel.reach_x; dx <= kernel.reach_x; dx++)
      room -= distance(weight_at(kernel, dx, dy), 0);
  return room >= 0;
}

SPECIALISED void convolve_strip(struct area out, struct area in, struct kernel kernel, ptrdiff_t x,
                                ptrdiff_t y, ptrdiff_t width, uint32_t bpp) {
  const struct span rows = taps_inside(y, kernel.reach_y, in.height);
  int32_t sums[STRIP_WIDTH] = {0};
  int32_t weights = 0;
  for (ptrdiff_t dy = rows.first; dy <= rows.last; dy++)
    for (ptrdiff_t dx = -kernel.reach_x; dx <= kernel.reach_x; dx++) {
      const int32_t weight = weight_at(kernel, dx, dy);
      for (ptrdiff_t i = 0; i < width; i++)
        sums[i] += weight * load(row_of(in, y + dy), x + dx + i, bpp);
      weights += weight;
    }
  const int32_t divisor = weights == 0 ? 1 : weights;
  for (ptrdiff_t i = 0; i < width; i++)
    store(row_of(out, y), x + i, sums[i] / divisor, bpp);
}

static void convolve(struct area out, struct area in, struct kernel kernel) {
  const ptrdiff_t strips_end = is_modest(kernel, in.bpp) ? in.width - kernel.reach_x : 0;
  for (ptrdiff_t y = 0; y < out.height; y++)
    for (ptrdiff_t x = 0; x < out.width;) {
      if (x >= kernel.reach_x && x < strips_end) {
        const ptrdiff_t width = smaller(strips_end - x, STRIP_WIDTH);
        BY_DEPTH(out.bpp, convolve_strip, out, in, kernel, x, y, width);
        x += width;
      } else {
        store(row_of(out, y), x, convolve_pixel(in, kernel, x, y), out.bpp);
        x++;
      }
    }
}

freia_status freia_aipo_convolution(freia_data2d *out, const freia_data2d *in,
                                    const int32_t *weights, uint32_t width, uint32_t height) {
  const freia_status status = begin_operation(__func__, SAME_SHAPE, weights, IMAGES(out, in));
  if (status != FREIA_OK)
    return status;
  if (width % 2 == 0 || height % 2 == 0)
    return FAIL(FREIA_INVALID_PARAM, __func__, "the kernel is %ux%u, and both must be odd", width,
                height);
  const struct kernel kernel = {weights + (size_t)width * height / 2, width, width / 2, height / 2};
  const struct area output = working_area(out);
  const struct input input = weft_hold_input(working_area(in), output, OTHER_PLACES);
  convolve(output, input.area, kernel);
  weft_release_input(input);
  return FREIA_OK;
}
