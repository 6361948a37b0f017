/* FREIA with one kernel an operation, for the unchanged samples. It has only what they use: whole
 * images of one shape, and constants that are too small to overflow. */
#include "resident.cuh"
#include "unfused_kernels.cuh"

#include <string.h>

using kernel = void(job);

static job job_for(const freia_data2d *out, const freia_data2d *a, const freia_data2d *b) {
  const int across = (int)(out->width * out->bpp / 8 / sizeof(uint4));
  return {pixels_of(out), pixels_of(a), pixels_of(b), across, (int)out->height, {}};
}

static freia_status launch(const freia_data2d *image, kernel *narrow, kernel *wide, job job,
                           int most_blocks = INT32_MAX) {
  const int blocks = (job.across * job.height + BLOCK_THREADS - 1) / BLOCK_THREADS;
  void *arguments[] = {&job};
  clock_start_kernel(nullptr);
  CHECKED(cudaLaunchKernel(image->bpp == 8 ? narrow : wide,
                           dim3(blocks < most_blocks ? blocks : most_blocks), dim3(BLOCK_THREADS),
                           arguments));
  clock_stop_kernel(nullptr);
  return FREIA_OK;
}

/* ---- Pointwise operations ---- */

#define FORMULA(name, input_count, expression)                                                     \
  struct name##_formula {                                                                          \
    enum { inputs = input_count };                                                                 \
    static ON_DEVICE int of([[maybe_unused]] int a, [[maybe_unused]] int b,                        \
                            [[maybe_unused]] int c, [[maybe_unused]] int high,                     \
                            [[maybe_unused]] int white) {                                          \
      return expression;                                                                           \
    }                                                                                              \
  };

template <class Formula>
static freia_status map(freia_data2d *out, const freia_data2d *a, const freia_data2d *b,
                        int32_t c = 0, int32_t high = 0) {
  job job = job_for(out, a, b);
  job.constants[0] = c;
  job.constants[1] = high;
  job.constants[2] = out->bpp == 8 ? UINT8_MAX : INT16_MAX;
  return launch(out, map_pixels<uint8_t, Formula>, map_pixels<int16_t, Formula>, job);
}

#define ON_ONE_IMAGE(name, expression)                                                             \
  FORMULA(name, 1, expression)                                                                     \
  freia_status name(freia_data2d *out, const freia_data2d *a) {                                    \
    return map<name##_formula>(out, a, a);                                                         \
  }

#define ON_TWO_IMAGES(name, expression)                                                            \
  FORMULA(name, 2, expression)                                                                     \
  freia_status name(freia_data2d *out, const freia_data2d *a, const freia_data2d *b) {             \
    return map<name##_formula>(out, a, b);                                                         \
  }

#define ON_IMAGE_AND_CONSTANT(name, expression)                                                    \
  FORMULA(name, 1, expression)                                                                     \
  freia_status name(freia_data2d *out, const freia_data2d *a, int32_t c) {                         \
    return map<name##_formula>(out, a, a, c);                                                      \
  }

ON_ONE_IMAGE(unfused_copy, a)
ON_ONE_IMAGE(unfused_not, ~a)
ON_ONE_IMAGE(unfused_log2, 31 - __clz(max(a, 1)))
ON_TWO_IMAGES(unfused_add, (a + b))
ON_TWO_IMAGES(unfused_sub, (a - b))
ON_TWO_IMAGES(unfused_and, (a & b))
ON_TWO_IMAGES(unfused_or, (a | b))
ON_TWO_IMAGES(unfused_inf, min(a, b))
ON_TWO_IMAGES(unfused_sup, max(a, b))
ON_TWO_IMAGES(unfused_absdiff, max(a, b) - min(a, b))
ON_IMAGE_AND_CONSTANT(unfused_sub_const, (a - c))
ON_IMAGE_AND_CONSTANT(unfused_mul_const, (a * c))
ON_IMAGE_AND_CONSTANT(unfused_div_const, c ? a / c : 0)
ON_IMAGE_AND_CONSTANT(unfused_inf_const, min(a, c))
ON_IMAGE_AND_CONSTANT(unfused_const_sub, (c - a))

FORMULA(constant, 0, c)
FORMULA(mark_range, 1, c <= a && a <= high ? white : 0)
FORMULA(keep_range, 1, c <= a && a <= high ? a : 0)
FORMULA(keep_marked, 2, a == c ? b : 0)

freia_status unfused_set_constant(freia_data2d *out, int32_t c) {
  return map<constant_formula>(out, out, out, c);
}

freia_status unfused_threshold(freia_data2d *out, const freia_data2d *a, int32_t low, int32_t high,
                               bool binarize) {
  return binarize ? map<mark_range_formula>(out, a, a, low, high)
                  : map<keep_range_formula>(out, a, a, low, high);
}

freia_status unfused_replace_const(freia_data2d *out, const freia_data2d *marks,
                                   const freia_data2d *a, int32_t c) {
  return map<keep_marked_formula>(out, marks, a, c);
}

/* ---- Drawing ---- */

static freia_status draw(freia_data2d *image, const int32_t (&box)[6]) {
  job job = job_for(image, image, image);
  memcpy(job.constants, box, sizeof box);
  return launch(image, draw_box<uint8_t>, draw_box<int16_t>, job);
}

freia_status unfused_draw_rect(freia_data2d *image, int32_t left, int32_t top, int32_t right,
                               int32_t bottom, int32_t colour) {
  return draw(image, {left, top, right, bottom, colour, false});
}

freia_status unfused_draw_filled_rect(freia_data2d *image, int32_t left, int32_t top, int32_t right,
                                      int32_t bottom, int32_t colour) {
  return draw(image, {left, top, right, bottom, colour, true});
}

/* ---- Neighbourhoods ---- */

/* The output may be the input, so it trades its pixels for new ones. */
static freia_status filter(kernel *narrow, kernel *wide, freia_data2d *out, const freia_data2d *in,
                           const int32_t *square) {
  freia_data2d *const spare = resident_create(out->bpp, out->width, out->height);
  job job = job_for(spare, in, in);
  memcpy(job.constants, square, sizeof job.constants);
  pixels_of(spare) = pixels_of(out);
  pixels_of(out) = job.out;
  resident_destruct(spare);
  return launch(out, narrow, wide, job);
}

freia_status unfused_erode_8c(freia_data2d *out, const freia_data2d *in, const int32_t *square) {
  return filter(fold_neighbours<uint8_t, false>, fold_neighbours<int16_t, false>, out, in, square);
}

freia_status unfused_dilate_8c(freia_data2d *out, const freia_data2d *in, const int32_t *square) {
  return filter(fold_neighbours<uint8_t, true>, fold_neighbours<int16_t, true>, out, in, square);
}

freia_status unfused_convolution(freia_data2d *out, const freia_data2d *in, const int32_t *weights,
                                 uint32_t width, uint32_t height) {
  if (width != 3 || height != 3)
    return FREIA_NOT_IMPLEMENTED;
  return filter(convolve<uint8_t>, convolve<int16_t>, out, in, weights);
}

/* ---- Measures ---- */

template <measure kind> static freia_status take_measure(const freia_data2d *in, int32_t *result) {
  enum { MOST_BLOCKS = 1024 }; /* enough to fill a GPU, with few atomics */
  static int32_t *total, *pinned;
  if (!total) {
    CHECKED(cudaMalloc(&total, sizeof *total));
    CHECKED(cudaMallocHost(&pinned, sizeof *pinned));
  }
  job job = job_for(in, in, in);
  job.out = total;
  CHECKED(cudaMemsetAsync(total, 0, sizeof *total));
  launch(in, measure_pixels<uint8_t, kind>, measure_pixels<int16_t, kind>, job, MOST_BLOCKS);
  CHECKED(cudaMemcpy(pinned, total, sizeof *total, cudaMemcpyDeviceToHost));
  *result = kind == VOLUME ? *pinned : kind == MAXIMUM ? *pinned - KEY_BIAS : KEY_BIAS - *pinned;
  return FREIA_OK;
}

freia_status unfused_global_vol(const freia_data2d *in, int32_t *result) {
  return take_measure<VOLUME>(in, result);
}

freia_status unfused_global_min(const freia_data2d *in, int32_t *result) {
  return take_measure<MINIMUM>(in, result);
}

freia_status unfused_global_max(const freia_data2d *in, int32_t *result) {
  return take_measure<MAXIMUM>(in, result);
}
