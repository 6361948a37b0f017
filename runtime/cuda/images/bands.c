/* Which GPU has which rows of a frame, and how the others get them. */
#include "runtime/cuda/images/device.h"

enum { LEAST_BAND = 8 }; /* rows */

/* What has been gathered stays on one GPU: spreading it again would cost more than it saves. */
int weft_count_device_bands(const struct weft_device *device, int32_t height,
                            struct device_frame *const *inputs, int input_count) {
  for (int index = 0; index < input_count; index++)
    if (inputs[index]->is_gathered)
      return 1;
  return (int)weft_clamp(height / LEAST_BAND, 1, device->offload.count);
}

/* Bands start on even rows, as vectors do. */
struct weft_rows weft_band_rows(int32_t height, int band, int band_count) {
  const int64_t pairs = weft_divide_up(height, 2);
  return (struct weft_rows){(int32_t)(pairs * band / band_count * 2),
                            (int32_t)weft_clamp(pairs * (band + 1) / band_count * 2, 0, height)};
}

struct weft_surface weft_surface_of(const struct device_frame *frame, int band) {
  return (struct weft_surface){frame->copies[band].pixels, frame->pitch, frame->size.width,
                               frame->size.height};
}

static bool add_copy(struct weft_device *device, struct device_frame *frame, int band,
                     struct weft_rows rows) {
  struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
  const size_t size = (size_t)frame->pitch * (size_t)frame->size.height;
  frame->copies[band].pixels = gpu ? weft_gpu_allocate(gpu, size) : NULL;
  frame->copies[band].rows = rows;
  return frame->copies[band].pixels != NULL;
}

bool weft_make_band(struct weft_device *device, struct device_frame *frame, int band,
                    int band_count) {
  frame->is_gathered = band_count == 1;
  return add_copy(device, frame, band, weft_band_rows(frame->size.height, band, band_count));
}

/* ---- Copies ---- */

static struct weft_copy copy_of(const struct device_frame *frame, int band, struct weft_rows rows,
                                unsigned char *host, ptrdiff_t stride) {
  return (struct weft_copy){.host = host,
                            .device =
                                frame->copies[band].pixels + (size_t)rows.first * frame->pitch,
                            .row_bytes = (size_t)frame->size.width * frame->depth / 8,
                            .rows = (size_t)(rows.end - rows.first),
                            .stride = stride,
                            .pitch = (size_t)frame->pitch};
}

/* Some GPU has every row. */
static int holder_of(const struct device_frame *frame, int32_t row) {
  int band = 0;
  while (row < frame->copies[band].rows.first || row >= frame->copies[band].rows.end)
    band++;
  return band;
}

bool weft_fetch_rows(struct weft_device *device, struct device_frame *frame, struct weft_rows rows,
                     const struct weft_view *view, bool is_visible) {
  for (struct weft_rows part = rows; part.first < rows.end; part.first = part.end) {
    const int band = holder_of(frame, part.first);
    part.end = (int32_t)weft_clamp(frame->copies[band].rows.end, 0, rows.end);
    struct weft_copy copy =
        copy_of(frame, band, part, weft_view_row(view, part.first - rows.first), view->stride);
    copy.is_visible = is_visible;
    struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
    if (!gpu || !weft_gpu_follow(gpu, WEFT_DOWNLOADS, WEFT_KERNELS) || !weft_download(gpu, copy))
      return false;
  }
  return true;
}

bool weft_land_all(struct weft_device *device) {
  for (int band = 0; band < device->offload.count; band++) {
    struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
    if (!gpu || !weft_land(gpu))
      return false;
  }
  return true;
}

/* It follows the kernels so far, which may still be using the memory for something older. */
bool weft_upload_between_kernels(struct weft_gpu *gpu, struct weft_copy copy) {
  return weft_use_gpu(gpu) && weft_gpu_follow(gpu, WEFT_UPLOADS, WEFT_KERNELS) &&
         weft_upload(gpu, copy) && weft_gpu_follow(gpu, WEFT_KERNELS, WEFT_UPLOADS);
}

/* From other GPUs, by way of the host. */
static bool relay_rows(struct weft_device *device, struct device_frame *frame, int band,
                       struct weft_rows rows) {
  const size_t size = (size_t)frame->pitch * (size_t)(rows.end - rows.first);
  struct weft_block *const block = weft_take_block(&device->offload.run->heap, size);
  if (!block)
    return weft_decline(&device->offload, WEFT_NO_MEMORY);
  const struct weft_view view = {.pixels = block->bytes, .stride = frame->pitch};
  const bool arrived =
      weft_fetch_rows(device, frame, rows, &view, false) && weft_land_all(device) &&
      weft_upload_between_kernels(device->offload.gpus[band],
                                  copy_of(frame, band, rows, view.pixels, view.stride));
  weft_release_block(block);
  return arrived;
}

static bool bring_rows(struct weft_device *device, struct device_frame *frame, int band,
                       struct weft_rows rows) {
  const struct weft_view *const origin = &frame->origin;
  if (rows.first >= rows.end)
    return true;
  if (!origin->pixels)
    return relay_rows(device, frame, band, rows);
  return weft_upload_between_kernels(
      device->offload.gpus[band],
      copy_of(frame, band, rows, weft_view_row(origin, rows.first), origin->stride));
}

bool weft_provide_rows(struct weft_device *device, struct device_frame *frame, int band,
                       struct weft_rows rows) {
  struct weft_rows *const held = &frame->copies[band].rows;
  if (!frame->copies[band].pixels &&
      !add_copy(device, frame, band, (struct weft_rows){rows.first, rows.first}))
    return false;
  if (!bring_rows(device, frame, band, (struct weft_rows){rows.first, held->first}) ||
      !bring_rows(device, frame, band, (struct weft_rows){held->end, rows.end}))
    return false;
  held->first = rows.first < held->first ? rows.first : held->first;
  held->end = rows.end > held->end ? rows.end : held->end;
  return true;
}
