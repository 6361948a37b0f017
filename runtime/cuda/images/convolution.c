/* Chooses how a convolution is computed, and hands its weights to each GPU. */
#include "runtime/cuda/images/device.h"
#include "runtime/image/weights.h"

struct convolver {
  struct weft_convolution_job job;
  struct window window;
  void *uploads[WEFT_GPU_LIMIT]; /* by band */
  int upload_count;
};

/* With a multiplier that is rounded up, this is exact for any magnitude below 2^31. */
static void prepare_division(struct weft_convolution_job *job, int64_t sum_of_weights) {
  const uint64_t divisor = sum_of_weights ? (uint64_t)weft_magnitude(sum_of_weights) : 1;
  job->negates = sum_of_weights < 0;
  job->shift = 31;
  while (UINT64_C(1) << (job->shift - 31) < divisor)
    job->shift++;
  job->multiplier = (uint32_t)((UINT64_C(1) << job->shift) / divisor + 1);
}

static bool upload_weights(void *context, struct weft_gpu *gpu) {
  struct convolver *const convolver = context;
  const struct window *const window = &convolver->window;
  const size_t row_bytes = (2 * (size_t)window->reach_right + 1) * sizeof(int32_t);
  const size_t rows = 2 * (size_t)window->reach_down + 1;
  const struct weft_copy copy = {
      .host = (void *)(window->centre - window->reach_down * window->stride - window->reach_right),
      .device = weft_gpu_allocate(gpu, rows * row_bytes),
      .row_bytes = row_bytes,
      .rows = rows,
      .stride = window->stride * (ptrdiff_t)sizeof(int32_t),
      .pitch = row_bytes};
  convolver->job.weights = convolver->uploads[convolver->upload_count++] = copy.device;
  return copy.device && weft_upload_between_kernels(gpu, copy);
}

bool weft_device_convolution(struct weft_device *device, weft_frame result, weft_frame source,
                             const int32_t *weights, uint32_t width, uint32_t height) {
  struct device_frame *const frame = weft_numbered_frame(device, source);
  struct convolver convolver = {0};
  struct window *const window = &convolver.window;
  if (!frame)
    return false;
  const char *const fault =
      weft_clip_weights(window, weights, width, height, frame->size, frame->depth);
  if (fault)
    return weft_decline(&device->offload, "%s", fault);
  struct weft_convolution_job *const job = &convolver.job;
  job->reach_right = window->reach_right;
  job->reach_down = window->reach_down;
  job->is_modest = window->fits_32_bits && 2 * window->reach_right <= WEFT_TILE_SPAN &&
                   2 * window->reach_down <= WEFT_TILE_SPAN;
  if (job->is_modest)
    prepare_division(job, window->sum);
  struct tile_launch launch = {
      .kernel = weft_library_kernel(device, WEFT_CONVOLVE, frame->depth),
      .job = &job->tile,
      .size = frame->size,
      .depth = frame->depth,
      .reach = {job->reach_right, job->reach_right, job->reach_down, job->reach_down},
      .has_halo = job->is_modest,
      .input_count = 1,
      .output_count = 1,
      .inputs = {frame},
      .prepare = upload_weights,
      .context = &convolver};
  if (!weft_launch_tiles(device, &launch))
    return false;
  for (int band = 0; band < convolver.upload_count; band++)
    weft_gpu_release(device->offload.gpus[band], convolver.uploads[band]);
  return weft_number_frame(device, result, launch.outputs[0]);
}
