/* The peers' images. Their pixels stay on the GPU, and cross the link only as frames. */
#ifndef TESTS_BENCH_GPU_RESIDENT_CUH
#define TESTS_BENCH_GPU_RESIDENT_CUH

#include "checked.cuh"
#include "kernel_clock.h"
#include "peer_names.h"

#include <freia.h>

struct resident {
  freia_data2d image; /* over pinned memory */
  void *pixels;       /* on the GPU, with no gaps between the rows */
  bool is_taken;
  resident *next;
};

static inline void *&pixels_of(const freia_data2d *image) {
  return ((resident *)image)->pixels;
}

static inline size_t bytes_of(const freia_data2d *image) {
  return (size_t)image->width * image->height * image->bpp / 8;
}

#endif
