/* Frames on the device, and the numbers by which generated code knows them. */
#include "runtime/cuda/images/device.h"

#include <string.h>

enum { SIDE_LIMIT = 1 << 27 }; /* so that kernels can count bytes along a row in an int */

static struct device_frame *spare_frame(struct weft_device *device) {
  for (struct device_frame *each = device->frames; each; each = each->next)
    if (!each->holders)
      return each;
  struct device_frame *const frame = weft_device_allocate(device, sizeof *frame);
  if (frame) {
    frame->next = device->frames;
    device->frames = frame;
  }
  return frame;
}

bool weft_admits_size(struct weft_device *device, struct weft_size size) {
  const bool fits = size.width >= 1 && size.width <= SIDE_LIMIT && size.height >= 1 &&
                    size.height <= SIDE_LIMIT &&
                    (int64_t)size.width * size.height < INT64_C(1) << WEFT_PLACE_BITS;
  return fits || weft_decline(&device->offload, "an image is %dx%d", size.width, size.height);
}

struct device_frame *weft_new_frame(struct weft_device *device, struct weft_size size,
                                    uint32_t depth) {
  struct device_frame *const frame = weft_admits_size(device, size) ? spare_frame(device) : NULL;
  if (frame)
    *frame = (struct device_frame){.size = size,
                                   .depth = depth,
                                   .pitch = weft_pitch_of(size.width, depth),
                                   .holders = 1,
                                   .next = frame->next};
  return frame;
}

void weft_release_frame(struct weft_device *device, struct device_frame *frame) {
  if (!frame || --frame->holders)
    return;
  for (int band = 0; band < device->offload.count; band++)
    if (frame->copies[band].pixels)
      weft_gpu_release(device->offload.gpus[band], frame->copies[band].pixels);
}

bool weft_has_shape(struct weft_device *device, const struct device_frame *frame,
                    struct weft_size size, uint32_t depth) {
  return (frame->size.width == size.width && frame->size.height == size.height &&
          frame->depth == depth) ||
         weft_decline(&device->offload, "images that meet differ in shape");
}

/* ---- Numbers ---- */

static struct device_slot slot_of(const struct weft_device *device, weft_frame number) {
  return (uint32_t)number < device->slot_count ? device->slots[number] : (struct device_slot){0};
}

static bool reserve_slot(struct weft_device *device, weft_frame number) {
  if ((uint32_t)number < device->slot_count)
    return true;
  const size_t count = 2 * (size_t)(uint32_t)number + 8;
  struct device_slot *const slots = weft_device_allocate(device, count * sizeof *slots);
  if (!slots)
    return false;
  if (device->slots)
    memcpy(slots, device->slots, device->slot_count * sizeof *slots);
  device->slots = slots;
  device->slot_count = count;
  return true;
}

static bool set_slot(struct weft_device *device, weft_frame number, struct device_slot contents) {
  if (!reserve_slot(device, number))
    return false;
  weft_release_frame(device, device->slots[number].frame);
  device->slots[number] = contents;
  return true;
}

bool weft_number_frame(struct weft_device *device, weft_frame number, struct device_frame *frame) {
  return frame && set_slot(device, number, (struct device_slot){.frame = frame});
}

bool weft_device_bind(struct weft_device *device, weft_frame frame, const void *image) {
  return set_slot(device, frame, (struct device_slot){.image = image});
}

bool weft_device_share(struct weft_device *device, weft_frame to, weft_frame from) {
  const struct device_slot contents = slot_of(device, from);
  if (contents.frame)
    contents.frame->holders++;
  return set_slot(device, to, contents);
}

void weft_device_drop(struct weft_device *device, weft_frame frame) {
  if ((uint32_t)frame < device->slot_count)
    set_slot(device, frame, (struct device_slot){0});
}

bool weft_is_bound(const struct weft_device *device, weft_frame number, const void *image) {
  return image && slot_of(device, number).image == image;
}

/* It is held until the run ends, so the same pixels go up once, under however many names. */
static struct device_frame *frame_of_image(struct weft_device *device, const void *image) {
  struct weft_view view;
  if (weft_view_image(image, &view)) {
    weft_decline(&device->offload, "an image is read that is not valid");
    return NULL;
  }
  for (struct device_frame *each = device->frames; each; each = each->next)
    if (weft_same_view(&each->origin, &view))
      return each;
  struct device_frame *const frame = weft_new_frame(device, weft_size_of(&view), view.depth);
  if (frame)
    frame->origin = view;
  return frame;
}

struct device_frame *weft_numbered_frame(struct weft_device *device, weft_frame number) {
  const struct device_slot slot = slot_of(device, number);
  return slot.frame ? slot.frame : frame_of_image(device, slot.image);
}
