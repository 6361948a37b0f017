/* The sums of a correlation, which start as 0. Each column of blocks takes one shift, and its
 * blocks share the pattern. */
#ifndef WEFT_CUDA_CORRELATION_CUH
#define WEFT_CUDA_CORRELATION_CUH

#include <weft/cuda/conversion.cuh>
#include <weft/cuda/operators.cuh>

template <int bits>
static __global__ void __launch_bounds__(WEFT_CORRELATION_THREADS)
    weft_sum_differences(const weft_correlation_job job) {
  const weft_area<bits> pattern = {job.pattern.pitch, job.pattern.width, {0, job.pattern.height}};
  const weft_area<bits> reference = {
      job.reference.pitch, job.reference.width, {0, job.reference.height}};
  const int right = blockIdx.x % job.sums.width, down = blockIdx.x / job.sums.width;
  const int columns = pattern.pitch / WEFT_QUAD_BYTES;
  const size_t count = (size_t)columns * ((job.pattern.height + 1) / 2);
  uint32_t sum = 0;
  for (size_t index = blockIdx.y * blockDim.x + threadIdx.x; index < count;
       index += gridDim.y * blockDim.x) {
    const int column = (int)(index % columns), y = 2 * (int)(index / columns);
    const auto distances =
        weft_absdiff(pattern.load(job.pattern.pixels, column, y),
                     reference.load(job.reference.pixels, column, y + down, right));
    sum += weft_sum_of_lanes(distances & pattern.inside(column, y));
  }
  sum = weft_reduce_warp(sum, true);
  if (threadIdx.x % WEFT_WARP == 0)
    atomicAdd((uint32_t *)weft_row_of<32>(job.sums.pixels, job.sums.pitch, down) + right, sum);
}

#endif
