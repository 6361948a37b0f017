/* Erosions and dilations whose neighbours or count are known only at run time, or that reach far.
 * One launch takes as many stencils as a tile has room for. */
#include "runtime/cuda/images/device.h"
#include "runtime/image/stencils.h"

struct batch {
  struct weft_device *device;
  struct device_frame *frame; /* the last so far, which the batch holds; NULL after a failure */
  struct weft_stencil_job job;
  struct weft_reach reach;
};

static struct weft_reach widened(struct weft_reach reach, const struct stencil *stencil) {
  struct weft_reach widest = reach;
  for (int tap = 0; tap < stencil->count; tap++) {
    const struct offset offset = stencil->offsets[tap];
    const bool mirrors = stencil->hexagonal && offset.down != 0;
    const int64_t sideways = weft_magnitude(offset.right);
    const int64_t left = mirrors ? sideways : -offset.right;
    const int64_t right = mirrors ? sideways : offset.right;
    widest.left = (int32_t)weft_clamp(reach.left + left, widest.left, INT32_MAX);
    widest.right = (int32_t)weft_clamp(reach.right + right, widest.right, INT32_MAX);
    widest.up = (int32_t)weft_clamp(reach.up - offset.down, widest.up, INT32_MAX);
    widest.down = (int32_t)weft_clamp(reach.down + offset.down, widest.down, INT32_MAX);
  }
  return widest;
}

static bool fits_a_tile(struct weft_reach reach) {
  return reach.left + reach.right <= WEFT_TILE_SPAN && reach.up + reach.down <= WEFT_TILE_SPAN;
}

static void flush(struct batch *batch) {
  struct device_frame *const source = batch->frame;
  if (!source || !batch->job.count)
    return;
  const bool is_near = fits_a_tile(batch->reach);
  const enum weft_library_kernel kernel = is_near ? WEFT_NEAR_STENCILS : WEFT_FAR_STENCIL;
  struct tile_launch launch = {.kernel = weft_library_kernel(batch->device, kernel, source->depth),
                               .job = &batch->job.tile,
                               .size = source->size,
                               .depth = source->depth,
                               .reach = batch->reach,
                               .has_halo = is_near,
                               .input_count = 1,
                               .output_count = 1,
                               .inputs = {source}};
  batch->frame = weft_launch_tiles(batch->device, &launch) ? launch.outputs[0] : NULL;
  weft_release_frame(batch->device, source);
  batch->job.count = 0;
  batch->reach = (struct weft_reach){0};
}

/* A stencil that fits no tile is thus alone in its batch. */
static void add_stencils(void *context, const struct stencil *stencil, uint64_t repeats) {
  struct batch *const batch = context;
  for (; repeats > 0 && batch->frame; repeats--) {
    if (batch->job.count == WEFT_JOB_STENCILS || !fits_a_tile(widened(batch->reach, stencil)))
      flush(batch);
    batch->reach = widened(batch->reach, stencil);
    __typeof__(*batch->job.stencils) *const added = &batch->job.stencils[batch->job.count++];
    added->count = stencil->count;
    added->is_hexagonal = stencil->hexagonal;
    for (int tap = 0; tap < stencil->count; tap++) {
      added->right[tap] = stencil->offsets[tap].right;
      added->down[tap] = stencil->offsets[tap].down;
    }
  }
}

bool weft_device_morphology(struct weft_device *device, weft_frame result, weft_frame source,
                            enum weft_morphology kind, const int32_t neighbours[9],
                            uint64_t count) {
  struct batch batch = {.device = device,
                        .frame = weft_numbered_frame(device, source),
                        .job.dilates = weft_dilates(kind)};
  if (!batch.frame)
    return false;
  batch.frame->holders++;
  weft_plan_stencils(&(struct stencil_taker){batch.frame->size, false, add_stencils, &batch}, kind,
                     neighbours, count);
  flush(&batch);
  return weft_number_frame(device, result, batch.frame);
}
