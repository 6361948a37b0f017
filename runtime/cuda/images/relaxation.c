/* Reconstructions and distances, on the first GPU; weft/cuda/relaxation.cuh has the method.
 *
 * A wave with nothing to do costs far less than asking the GPU whether it is done. So waves go in
 * growing volleys, and only the last of each reports. */
#include "runtime/cuda/images/device.h"
#include "runtime/image/stencils.h"

enum { FIRST_VOLLEY = 8, LONGEST_VOLLEY = 64, SQUARE = 0777, CROSS = 0272 };

/* Answers in `changes` how many patches its last wave changed. */
static bool fire_volley(struct weft_device *device, weft_launcher *kernel,
                        struct weft_relaxation_job *job, int waves, int32_t *changes) {
  const struct weft_grid grid = {(unsigned)(job->patches_across * job->patches_down), 1,
                                 WEFT_PATCH_SIDE, 1};
  if (!weft_reserve_totals(device, 1, 1))
    return false;
  const size_t total = weft_start_total(device, (struct device_total){WEFT_SUM, .result = changes});
  struct weft_gpu *const gpu = weft_gpu_of_band(device, 0);
  for (; gpu && waves > 0; waves--) {
    job->wave++;
    job->changes = waves == 1 ? &device->shares[0][total] : NULL;
    if (!weft_gpu_launch(gpu, kernel, grid, job))
      return false;
  }
  return gpu && weft_settle_totals(device);
}

/* A lone patch is at its fixed point after one wave. */
static bool settle(struct weft_device *device, weft_launcher *kernel,
                   struct weft_relaxation_job *job) {
  job->patches_across = (int32_t)weft_divide_up(job->cells.width, WEFT_PATCH_SIDE);
  job->patches_down = (int32_t)weft_divide_up(job->cells.height, WEFT_PATCH_SIDE);
  const size_t patches = (size_t)job->patches_across * (size_t)job->patches_down;
  struct weft_gpu *const gpu = weft_gpu_of_band(device, 0);
  job->last_changes = gpu ? weft_gpu_allocate(gpu, patches * sizeof *job->last_changes) : NULL;
  if (!job->last_changes)
    return false;
  int32_t changes = 1;
  for (int waves = patches == 1 ? 1 : FIRST_VOLLEY; changes && (patches > 1 || !job->wave);
       waves = (int)weft_clamp(2L * waves, 1, LONGEST_VOLLEY))
    if (!fire_volley(device, kernel, job, waves, &changes))
      return false;
  weft_gpu_release(gpu, job->last_changes);
  return true;
}

/* The fixed point from `start`, in a new frame. */
static struct device_frame *relax(struct weft_device *device, weft_launcher *kernel,
                                  struct weft_relaxation_job job, struct device_frame *start) {
  struct device_frame *const cells = weft_new_frame(device, start->size, start->depth);
  if (!cells || !weft_provide_rows(device, start, 0, weft_all_rows(start)) ||
      !weft_make_band(device, cells, 0, 1))
    return NULL;
  job.cells = weft_surface_of(cells, 0);
  job.start = start->copies[0].pixels;
  return settle(device, kernel, &job) ? cells : NULL;
}

bool weft_device_reconstruct(struct weft_device *device, weft_frame frame, weft_frame mask,
                             enum weft_morphology kind, const int32_t neighbours[9]) {
  struct device_frame *const marker = weft_numbered_frame(device, frame);
  struct device_frame *const limit = weft_numbered_frame(device, mask);
  if (!marker || !limit || !weft_has_shape(device, limit, marker->size, marker->depth) ||
      !weft_provide_rows(device, limit, 0, weft_all_rows(limit)))
    return false;
  const struct weft_relaxation_job job = {.mask = limit->copies[0].pixels,
                                          .neighbours = weft_neighbour_set(neighbours),
                                          .is_hexagonal = weft_is_hexagonal(kind),
                                          .dilates = weft_dilates(kind)};
  weft_launcher *const kernel = weft_library_kernel(device, WEFT_FLOOD, marker->depth);
  return weft_number_frame(device, frame, relax(device, kernel, job, marker));
}

bool weft_device_distance(struct weft_device *device, weft_frame result, weft_frame source,
                          bool has_diagonals) {
  struct device_frame *const given = weft_numbered_frame(device, source);
  if (!given)
    return false;
  const uint32_t depth = given->depth;
  const struct weft_relaxation_job job = {.neighbours = has_diagonals ? SQUARE : CROSS,
                                          .dilates = true};
  struct device_frame *const seeds =
      weft_convert_frame(device, weft_library_kernel(device, WEFT_SEED, depth), given, 32, 0);
  struct device_frame *const depths =
      seeds ? relax(device, weft_library_kernel(device, WEFT_SLOPE, depth), job, seeds) : NULL;
  weft_release_frame(device, seeds);
  struct device_frame *const distances =
      depths ? weft_convert_frame(device, weft_library_kernel(device, WEFT_NEGATE, depth), depths,
                                  depth, 0)
             : NULL;
  weft_release_frame(device, depths);
  return weft_number_frame(device, result, distances);
}
