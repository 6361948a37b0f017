/* The start and the end of a region's run on GPUs, and its visible effects. */
#include "runtime/cuda/images/device.h"

void *weft_device_allocate(struct weft_device *device, size_t size) {
  struct weft_run *const run = device->offload.run;
  void *const memory = weft_arena_allocate(&run->lasting, &run->heap, size);
  if (!memory)
    weft_decline(&device->offload, WEFT_NO_MEMORY);
  return memory;
}

struct weft_gpu *weft_gpu_of_band(struct weft_device *device, int band) {
  struct weft_gpu *const gpu = device->offload.gpus[band];
  return weft_use_gpu(gpu) ? gpu : NULL;
}

weft_launcher *weft_kernel_at(const struct weft_device *device, int32_t place, uint32_t depth) {
  return device->offload.module->kernels[place + (depth == 16)];
}

weft_launcher *weft_library_kernel(const struct weft_device *device,
                                   enum weft_library_kernel kernel, uint32_t depth) {
  return weft_kernel_at(device, device->plan->library[kernel], depth);
}

struct weft_device *weft_device_enter(struct weft_run *run, const struct weft_module *module,
                                      const struct weft_device_plan *plan) {
  struct weft_device *const device = weft_arena_allocate(&run->lasting, &run->heap, sizeof *device);
  if (!device) {
    weft_count_refusal(run->tally, WEFT_NO_MEMORY);
    return NULL;
  }
  device->plan = plan;
  if (weft_begin_offload(&device->offload, run, module, plan->gpu_count))
    return device;
  weft_end_offload(&device->offload, false);
  return NULL;
}

bool weft_device_leave(struct weft_device *device, bool ran) {
  if (weft_end_offload(&device->offload, ran))
    return true;
  weft_restart(device->offload.run);
  return false;
}

/* ---- Effects ---- */

/* An error that some kernel has in store must show while the cores can still take over. */
static bool finish_kernels(struct weft_device *device) {
  for (int band = 0; band < device->offload.count; band++) {
    struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
    if (!gpu || !weft_gpu_finish(gpu, WEFT_KERNELS))
      return false;
  }
  return true;
}

bool weft_device_commit(struct weft_device *device) {
  return device->offload.phase == WEFT_VISIBLE ||
         (finish_kernels(device) && weft_commit(&device->offload));
}

/* An image that is only copied goes up now, since another store may overwrite it. */
bool weft_device_store_frame(struct weft_device *device, weft_frame frame, const void *image) {
  if (weft_is_bound(device, frame, image))
    return true;
  struct device_store *const store = weft_device_allocate(device, sizeof *store);
  struct device_frame *const source = weft_numbered_frame(device, frame);
  if (!store || !source)
    return false;
  struct weft_view target;
  if (weft_view_image(image, &target))
    return weft_decline(&device->offload, "an image is written that is not valid");
  if (!weft_has_shape(device, source, weft_size_of(&target), target.depth))
    return false;
  source->holders++;
  *store = (struct device_store){source, target, device->stores};
  device->stores = store;
  const int count =
      source->origin.pixels ? weft_count_device_bands(device, target.height, NULL, 0) : 0;
  for (int band = 0; band < count; band++)
    if (!weft_provide_rows(device, source, band, weft_band_rows(target.height, band, count)))
      return false;
  return true;
}

/* Stores are the region's last work, so their frames need not be released. */
bool weft_device_execute(struct weft_device *device) {
  if (!weft_settle_totals(device) || (device->stores && !finish_kernels(device)))
    return false;
  for (; device->stores; device->stores = device->stores->next) {
    struct device_frame *const frame = device->stores->frame;
    if (!weft_fetch_rows(device, frame, weft_all_rows(frame), &device->stores->target, true))
      return false;
  }
  return weft_land_all(device);
}
