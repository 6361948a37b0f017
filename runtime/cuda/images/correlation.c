/* A correlation, on the first GPU. */
#include "runtime/image/correlation.h"
#include "runtime/cuda/images/device.h"

enum { VECTORS_FOR_A_THREAD = 8, CHUNK_LIMIT = 1024 };

static bool sum_differences(struct weft_device *device, struct device_frame *sums,
                            struct device_frame *pattern, struct device_frame *reference) {
  if (!weft_provide_rows(device, pattern, 0, weft_all_rows(pattern)) ||
      !weft_provide_rows(device, reference, 0, weft_all_rows(reference)) ||
      !weft_make_band(device, sums, 0, 1))
    return false;
  const struct weft_correlation_job job = {weft_surface_of(sums, 0), weft_surface_of(pattern, 0),
                                           weft_surface_of(reference, 0)};
  const int64_t vectors =
      pattern->pitch / WEFT_QUAD_BYTES * weft_divide_up(pattern->size.height, 2);
  const int64_t warps = weft_divide_up(vectors, (int64_t)VECTORS_FOR_A_THREAD * WEFT_WARP);
  const int64_t threads = weft_clamp(warps * WEFT_WARP, 1, WEFT_CORRELATION_THREADS);
  const struct weft_grid grid = {
      (unsigned)(sums->size.width * sums->size.height),
      (unsigned)weft_clamp(weft_divide_up(warps * WEFT_WARP, threads), 1, CHUNK_LIMIT),
      (unsigned)threads, 1};
  struct weft_gpu *const gpu = weft_gpu_of_band(device, 0);
  return gpu && weft_gpu_fill(gpu, job.sums.pixels, 0, (size_t)sums->pitch * sums->size.height) &&
         weft_gpu_launch(gpu, weft_library_kernel(device, WEFT_SUM_DIFFERENCES, pattern->depth),
                         grid, &job);
}

bool weft_device_correlate(struct weft_device *device, weft_frame result,
                           struct weft_size result_size, weft_frame pattern, weft_frame reference,
                           uint32_t horizon) {
  struct device_frame *const small = weft_numbered_frame(device, pattern);
  struct device_frame *const large = weft_numbered_frame(device, reference);
  if (!small || !large)
    return false;
  if (!weft_fits_horizon(result_size, small->size, large->size, horizon) ||
      small->depth != large->depth || (int64_t)result_size.width * result_size.height > INT32_MAX)
    return weft_decline(&device->offload, "the images of a correlation do not fit its horizon");
  struct device_frame *const sums = weft_new_frame(device, result_size, 32);
  if (!sums || !sum_differences(device, sums, small, large))
    return false;
  struct device_frame *const means =
      weft_convert_frame(device, weft_library_kernel(device, WEFT_AVERAGE, small->depth), sums,
                         small->depth, (uint64_t)small->size.width * (uint64_t)small->size.height);
  weft_release_frame(device, sums);
  return weft_number_frame(device, result, means);
}
