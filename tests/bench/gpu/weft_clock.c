/* The linker's --wrap puts the kernel clock into libweft. A lap is one run of a region. */
#include "kernel_clock.h"
#include "runtime/cuda/images/device.h"

#define INSTEAD_OF(name) __asm__("__wrap_" #name)
#define THE_REAL(name) __asm__("__real_" #name)

__typeof__(weft_gpu_launch) timed_launch INSTEAD_OF(weft_gpu_launch);
__typeof__(weft_gpu_fill) timed_fill INSTEAD_OF(weft_gpu_fill);
__typeof__(weft_provide_rows) counted_input INSTEAD_OF(weft_provide_rows);
__typeof__(weft_make_band) counted_output INSTEAD_OF(weft_make_band);
__typeof__(weft_end_offload) end_with_lap INSTEAD_OF(weft_end_offload);

__typeof__(weft_gpu_launch) launch THE_REAL(weft_gpu_launch);
__typeof__(weft_gpu_fill) fill THE_REAL(weft_gpu_fill);
__typeof__(weft_provide_rows) provide_rows THE_REAL(weft_provide_rows);
__typeof__(weft_make_band) make_band THE_REAL(weft_make_band);
__typeof__(weft_end_offload) end_offload THE_REAL(weft_end_offload);

bool timed_launch(struct weft_gpu *gpu, weft_launcher *kernel, struct weft_grid grid,
                  const void *argument) {
  clock_start_kernel(gpu->streams[WEFT_KERNELS]);
  const bool started = launch(gpu, kernel, grid, argument);
  clock_stop_kernel(gpu->streams[WEFT_KERNELS]);
  return started;
}

bool timed_fill(struct weft_gpu *gpu, void *memory, int byte, size_t size) {
  clock_start_kernel(gpu->streams[WEFT_KERNELS]);
  const bool started = fill(gpu, memory, byte, size);
  clock_stop_kernel(gpu->streams[WEFT_KERNELS]);
  return started;
}

static void count_rows(const struct device_frame *frame, struct weft_rows rows) {
  clock_count_bytes((size_t)(rows.end - rows.first) * frame->size.width * frame->depth / 8);
}

bool counted_input(struct weft_device *device, struct device_frame *frame, int band,
                   struct weft_rows rows) {
  count_rows(frame, rows);
  return provide_rows(device, frame, band, rows);
}

bool counted_output(struct weft_device *device, struct device_frame *frame, int band,
                    int band_count) {
  count_rows(frame, weft_band_rows(frame->size.height, band, band_count));
  return make_band(device, frame, band, band_count);
}

bool end_with_lap(struct weft_offload *offload, bool ran) {
  const bool stands = end_offload(offload, ran);
  clock_end_lap();
  return stands;
}
