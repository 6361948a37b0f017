/* Convolution. A modest one takes whole vectors in 32 bits, with one divisor for all. The pixels
 * that lack neighbours, and all those of any other, are made one at a time in 64 bits. */
#ifndef WEFT_CUDA_CONVOLUTION_CUH
#define WEFT_CUDA_CONVOLUTION_CUH

#include <weft/cuda/tile.cuh>

WEFT_INLINE int32_t weft_weight_at(const weft_convolution_job &job, int right, int down) {
  const size_t row = down + job.reach_down;
  return __ldg(&job.weights[row * (2 * job.reach_right + 1) + (right + job.reach_right)]);
}

template <int bits>
WEFT_INLINE int64_t weft_convolve_pixel(const weft_convolution_job &job, int x, int y) {
  const int first = max(-job.reach_right, -x), last = min(job.reach_right, job.tile.width - 1 - x);
  const int lowest = min(job.reach_down, job.tile.height - 1 - y);
  int64_t sum = 0, weights = 0;
  for (int down = max(-job.reach_down, -y); down <= lowest; down++) {
    const auto *const row = weft_row_of<bits>(job.tile.inputs[0], job.tile.pitch, y + down);
    for (int right = first; right <= last; right++) {
      const int64_t weight = weft_weight_at(job, right, down);
      sum += weight * row[x + right];
      weights += weight;
    }
  }
  return weights == 0 ? sum : sum / weights;
}

template <int bits>
WEFT_INLINE weft_simd<bits> weft_convolve_vector(const weft_convolution_job &job,
                                                 const weft_plane<bits> &plane) {
  constexpr int lanes = 2 * weft_simd<bits>::row_lanes;
  int32_t sums[lanes] = {};
  for (int down = -job.reach_down; down <= job.reach_down; down++)
    for (int right = -job.reach_right; right <= job.reach_right; right++) {
      const int32_t weight = weft_weight_at(job, right, down);
      if (weight == 0)
        continue;
      const weft_simd<bits> value = plane.at(right, down);
      WEFT_UNROLLED for (int lane = 0; lane < lanes; lane++) sums[lane] +=
          weight * value.pixel(lane);
    }
  return weft_simd<bits>::from_lanes([&](int lane) {
    const uint32_t magnitude = sums[lane] < 0 ? -sums[lane] : sums[lane];
    const int32_t quotient = (int32_t)((uint64_t)magnitude * job.multiplier >> job.shift);
    return (sums[lane] < 0) != job.negates ? -quotient : quotient;
  });
}

/* Makes the pixels of a thread's quad that weft_convolve_vector() has not got right. */
template <int bits>
WEFT_INLINE void weft_convolve_rest(const weft_convolution_job &job, int column, int y) {
  constexpr int lanes = weft_simd<bits>::row_lanes;
  const int width = job.tile.width, first = column * lanes, end = min(first + lanes, width);
  const bool is_inner =
      job.is_modest && y >= job.reach_down && y < job.tile.height - job.reach_down;
  const int left_end = is_inner ? min(job.reach_right, end) : end;
  auto *const row = weft_row_of<bits>(job.tile.outputs[0], job.tile.pitch, y);
  for (int x = first;; x++) {
    x = x < left_end ? x : max(x, width - job.reach_right);
    if (x >= end)
      break;
    row[x] = (weft_pixel<bits>)weft_convolve_pixel<bits>(job, x, y);
  }
}

WEFT_TILE_KERNEL(weft_convolve, weft_convolution_job) {
  weft_tile<bits> tile(job.tile);
  if (job.is_modest) {
    tile.store(0, weft_convolve_vector(job, tile.publish(tile.load(0))));
    __syncthreads(); /* so that no compiler moves a pixel's store before its quad's */
  }
  for (int y = tile.y; tile.is_in_core && y < min(tile.y + 2, job.tile.made.end); y++)
    weft_convolve_rest<bits>(job, tile.column, y);
}

#endif
