/* Frames from one depth to another. */
#include "runtime/cuda/images/device.h"

enum { ROWS_FOR_A_BLOCK = 4 };

static bool convert_band(struct weft_device *device, weft_launcher *kernel,
                         const struct weft_conversion_job *job, int band) {
  const int64_t groups = weft_divide_up(job->source.width, WEFT_CONVERTED_PIXELS);
  const int64_t threads = weft_clamp(groups, 1, WEFT_CONVERSION_THREADS);
  const int64_t down = weft_divide_up(job->rows.end - job->rows.first, ROWS_FOR_A_BLOCK);
  const struct weft_grid grid = {(unsigned)weft_divide_up(groups, threads),
                                 (unsigned)weft_clamp(down, 1, GRID_HEIGHT_LIMIT),
                                 (unsigned)threads, 1};
  struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
  return gpu && weft_gpu_launch(gpu, kernel, grid, job);
}

struct device_frame *weft_convert_frame(struct weft_device *device, weft_launcher *kernel,
                                        struct device_frame *source, uint32_t depth,
                                        uint64_t divisor) {
  struct device_frame *const result = weft_new_frame(device, source->size, depth);
  const int count = weft_count_device_bands(device, source->size.height, &source, 1);
  for (int band = 0; result && band < count; band++) {
    const struct weft_rows rows = weft_band_rows(source->size.height, band, count);
    if (!weft_provide_rows(device, source, band, rows) ||
        !weft_make_band(device, result, band, count))
      return NULL;
    const struct weft_conversion_job job = {weft_surface_of(result, band),
                                            weft_surface_of(source, band), rows, divisor};
    if (!convert_band(device, kernel, &job, band))
      return NULL;
  }
  return result;
}

bool weft_device_cast(struct weft_device *device, weft_frame result, weft_frame source,
                      uint32_t depth) {
  struct device_frame *const frame = weft_numbered_frame(device, source);
  if (!frame)
    return false;
  if (frame->depth == depth) {
    frame->holders++;
    return weft_number_frame(device, result, frame);
  }
  weft_launcher *const kernel = weft_library_kernel(device, WEFT_CAST, frame->depth);
  return weft_number_frame(device, result, weft_convert_frame(device, kernel, frame, depth, 0));
}
