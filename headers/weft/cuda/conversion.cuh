/* Kernels that change the depth. Besides 8 and 16 there is 32, for sums and distances. */
#ifndef WEFT_CUDA_CONVERSION_CUH
#define WEFT_CUDA_CONVERSION_CUH

#include <weft/cuda/quads.cuh>

enum weft_conversion {
  WEFT_WRAPS,
  WEFT_SEEDS,    /* a depth of 0 where the pixel is 0, and elsewhere the least there is */
  WEFT_NEGATES,  /* such depths, into distances */
  WEFT_AVERAGES, /* unsigned sums */
};

template <int bits> struct alignas(WEFT_CONVERTED_PIXELS *bits / 8) weft_pixel_group {
  weft_pixel<bits> pixels[WEFT_CONVERTED_PIXELS];
};

WEFT_INLINE int32_t weft_converted(weft_conversion how, int32_t value, uint64_t divisor) {
  switch (how) {
  case WEFT_SEEDS:
    return value ? -INT32_MAX : 0;
  case WEFT_NEGATES:
    return (int32_t)-(uint32_t)value;
  case WEFT_AVERAGES:
    return (int32_t)((uint32_t)value / divisor);
  default:
    return value;
  }
}

template <weft_conversion how, int from, int to>
static __global__ void __launch_bounds__(WEFT_CONVERSION_THREADS)
    weft_convert(const weft_conversion_job job) {
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) * WEFT_CONVERTED_PIXELS;
  if (x >= job.source.width)
    return;
  for (int y = job.rows.first + blockIdx.y; y < job.rows.end; y += gridDim.y) {
    const weft_pixel_group<from> given =
        *(weft_pixel_group<from> *)(weft_row_of<from>(job.source.pixels, job.source.pitch, y) + x);
    weft_pixel_group<to> made;
    WEFT_UNROLLED for (int index = 0; index < WEFT_CONVERTED_PIXELS; index++) made.pixels[index] =
        (weft_pixel<to>)weft_converted(how, given.pixels[index], job.divisor);
    *(weft_pixel_group<to> *)(weft_row_of<to>(job.result.pixels, job.result.pitch, y) + x) = made;
  }
}

#endif
