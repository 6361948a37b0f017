/* Launches a kernel over tiles. Their shape is chosen here, where the size and the depth are known.
 */
#include "runtime/cuda/images/device.h"

#include <string.h>

enum { ROW_COST = 2 }; /* in quads: memory is fetched in larger pieces, which short rows waste */

static struct weft_reach halo_of(const struct tile_launch *launch) {
  const int64_t lanes = WEFT_QUAD_BYTES * 8 / launch->depth;
  const struct weft_reach reach = launch->has_halo ? launch->reach : (struct weft_reach){0};
  return (struct weft_reach){
      (int32_t)weft_divide_up(reach.left, lanes), (int32_t)weft_divide_up(reach.right, lanes),
      (int32_t)weft_divide_up(reach.up, 2), (int32_t)weft_divide_up(reach.down, 2)};
}

/* Blocks of whole warps that are so wide and no higher than needed; none if all would be halo. */
static struct weft_grid grid_of_width(const struct weft_tile_job *job, int64_t across) {
  const int64_t pairs = weft_divide_up(job->made.end - job->made.first, 2);
  const int64_t sides = job->halo.left + job->halo.right, ends = job->halo.up + job->halo.down;
  const int64_t unit = weft_divide_up(WEFT_WARP, across);
  const int64_t down =
      weft_clamp(weft_divide_up(pairs + ends, unit) * unit, 1, WEFT_TILE_THREADS / across);
  if (across <= sides || down <= ends)
    return (struct weft_grid){0};
  return (struct weft_grid){(unsigned)weft_divide_up(job->pitch / WEFT_QUAD_BYTES, across - sides),
                            (unsigned)weft_divide_up(pairs, down - ends), (unsigned)across,
                            (unsigned)down};
}

static uint64_t cost_of(struct weft_grid grid) {
  return grid.blocks_across ? (uint64_t)grid.blocks_across * grid.blocks_down * grid.threads_down *
                                  (grid.threads_across + ROW_COST)
                            : UINT64_MAX;
}

static struct weft_grid cheapest_grid(const struct weft_tile_job *job) {
  struct weft_grid best = {0};
  for (int64_t across = 1; across <= WEFT_TILE_THREADS; across *= 2) {
    const struct weft_grid grid = grid_of_width(job, across);
    best = cost_of(grid) < cost_of(best) ? grid : best;
  }
  return best;
}

/* A band that is higher than a grid can be takes several. */
static bool launch_grids(struct weft_gpu *gpu, const struct tile_launch *launch) {
  struct weft_tile_job *const job = launch->job;
  struct weft_grid grid = cheapest_grid(job);
  const int32_t core_rows = 2 * ((int32_t)grid.threads_down - job->halo.up - job->halo.down);
  for (unsigned left = grid.blocks_down; left; left -= grid.blocks_down) {
    grid.blocks_down = left < GRID_HEIGHT_LIMIT ? left : GRID_HEIGHT_LIMIT;
    if (!weft_gpu_launch(gpu, launch->kernel, grid, job))
      return false;
    job->made.first += (int32_t)grid.blocks_down * core_rows;
  }
  return true;
}

/* ---- Bands ---- */

static struct weft_rows rows_read(const struct tile_launch *launch, int band, int band_count) {
  const int32_t height = launch->size.height;
  const struct weft_rows made = weft_band_rows(height, band, band_count);
  return (struct weft_rows){(int32_t)weft_clamp(made.first - launch->reach.up, 0, height),
                            (int32_t)weft_clamp(made.end + launch->reach.down, 0, height)};
}

static bool provide_inputs(struct weft_device *device, const struct tile_launch *launch, int band,
                           int band_count, bool from_host) {
  for (int index = 0; index < launch->input_count; index++)
    if ((launch->inputs[index]->origin.pixels != NULL) == from_host &&
        !weft_provide_rows(device, launch->inputs[index], band,
                           rows_read(launch, band, band_count)))
      return false;
  return true;
}

static bool launch_band(struct weft_device *device, const struct tile_launch *launch, int band,
                        int band_count) {
  struct weft_tile_job *const job = launch->job;
  if (!provide_inputs(device, launch, band, band_count, true))
    return false;
  for (int index = 0; index < launch->input_count; index++)
    job->inputs[index] = launch->inputs[index]->copies[band].pixels;
  for (int index = 0; index < launch->output_count; index++) {
    if (!weft_make_band(device, launch->outputs[index], band, band_count))
      return false;
    job->outputs[index] = launch->outputs[index]->copies[band].pixels;
  }
  job->made = weft_band_rows(job->height, band, band_count);
  job->read = rows_read(launch, band, band_count);
  job->totals = job->total_count ? device->shares[band] + device->started - job->total_count : NULL;
  struct weft_gpu *const gpu = weft_gpu_of_band(device, band);
  return gpu && (!launch->prepare || launch->prepare(launch->context, gpu)) &&
         launch_grids(gpu, launch);
}

static bool start_totals(struct weft_device *device, const struct tile_launch *launch,
                         int band_count) {
  const struct weft_tile_job *const job = launch->job;
  if (job->total_count && !weft_reserve_totals(device, (size_t)job->total_count, band_count))
    return false;
  for (int index = 0; index < job->total_count; index++)
    weft_start_total(device, (struct device_total){job->total_kinds[index], launch->depth,
                                                   job->width, launch->results[index]});
  return true;
}

static bool prepare_frames(struct weft_device *device, struct tile_launch *launch) {
  if (!weft_admits_size(device, launch->size))
    return false;
  for (int index = 0; index < launch->input_count; index++)
    if (!launch->inputs[index] ||
        !weft_has_shape(device, launch->inputs[index], launch->size, launch->depth))
      return false;
  for (int index = 0; index < launch->output_count; index++) {
    launch->outputs[index] = weft_new_frame(device, launch->size, launch->depth);
    if (!launch->outputs[index])
      return false;
  }
  return true;
}

/* The GPUs first trade their halos, which would otherwise wait for this very kernel. But each band
 * of an image goes up just before its launch, while the bands before it are at work. */
bool weft_launch_tiles(struct weft_device *device, struct tile_launch *launch) {
  if (!prepare_frames(device, launch))
    return false;
  struct weft_tile_job *const job = launch->job;
  job->pitch = weft_pitch_of(launch->size.width, launch->depth);
  job->width = launch->size.width;
  job->height = launch->size.height;
  job->halo = halo_of(launch);
  const int count =
      weft_count_device_bands(device, job->height, launch->inputs, launch->input_count);
  for (int band = 0; band < count; band++)
    if (!provide_inputs(device, launch, band, count, false))
      return false;
  if (!start_totals(device, launch, count))
    return false;
  for (int band = 0; band < count; band++)
    if (!launch_band(device, launch, band, count))
      return false;
  return true;
}

bool weft_device_launch(struct weft_device *device, const struct weft_tile_kernel *kernel,
                        struct weft_size size, uint32_t depth, const weft_frame *frames,
                        const int32_t *scalars, int32_t *const *results) {
  struct weft_tile_job job = {.total_count = kernel->total_count};
  memcpy(job.total_kinds, kernel->total_kinds, sizeof job.total_kinds);
  for (int index = 0; index < kernel->scalar_count; index++)
    job.scalars[index] = scalars[index];
  struct tile_launch launch = {.kernel = weft_kernel_at(device, kernel->place, depth),
                               .job = &job,
                               .size = size,
                               .depth = depth,
                               .reach = kernel->reach,
                               .has_halo = true,
                               .input_count = kernel->input_count,
                               .output_count = kernel->output_count,
                               .results = results};
  for (int index = 0; index < kernel->input_count; index++)
    launch.inputs[index] = weft_numbered_frame(device, frames[index]);
  if (!weft_launch_tiles(device, &launch))
    return false;
  for (int index = 0; index < kernel->output_count; index++)
    if (!weft_number_frame(device, frames[kernel->input_count + index], launch.outputs[index]))
      return false;
  return true;
}
