/* The distance transform. A pixel's distance is the least of that along its own row, and one more
 * than a neighbour's in the row above or below: so one sweep down and one up find it.
 *
 * Each thread does that for a band. What crosses the bands' edges is then carried on for as long as
 * it changes a row. Distances saturate at the greatest pixel; those that do are measured again,
 * from the rim of the saturated part. */
#include "runtime/image/distance_kernels.h"
#include "runtime/image/frames.h"
#include "runtime/image/instruction_set.h"
#include "runtime/image/padding.h"
#include "runtime/threads/pool.h"

struct distance_band {
  int64_t first, end;
  void *spare[2];
  bool is_saturated; /* before it has heard from the others */
};

struct distance_job {
  const struct distance_kernels *kernels;
  struct weft_view result, source;
  int32_t least; /* of the source's pixels that do not count as 0 */
  bool has_diagonals;
  uint16_t far;
  struct distance_band *bands;
  size_t band_count;
};

static bool follow(const struct distance_job *job, int64_t y, int64_t step) {
  return job->kernels->follow(weft_view_row(&job->result, y), weft_view_row(&job->result, y - step),
                              job->result.width, job->has_diagonals);
}

static void sweep_band(void *context, size_t index) {
  const struct distance_job *const job = context;
  struct distance_band *const band = &job->bands[index];
  const size_t bytes = weft_round_up(weft_row_bytes(&job->result), weft_vector_bytes());
  for (int64_t y = band->first; y < band->end; y++) {
    unsigned char *const row = weft_view_row(&job->result, y);
    job->kernels->start(row, weft_view_row(&job->source, y), job->result.width, job->least,
                        band->spare);
    weft_fill(row - PADDING_UNIT, PADDING_UNIT, job->far);
    weft_fill(row + bytes, PADDING_UNIT, job->far);
    if (y > band->first)
      follow(job, y, 1);
  }
  band->is_saturated = false;
  for (int64_t y = band->end - 1; y >= band->first; y--) {
    if (y < band->end - 1)
      follow(job, y, -1);
    band->is_saturated |=
        job->kernels->is_saturated(weft_view_row(&job->result, y), job->result.width);
  }
}

/* Returns whether any distance is saturated. */
static bool transform(struct distance_job *job) {
  weft_parallel(job->band_count, sweep_band, job);
  const struct distance_band *const bands = job->bands;
  for (size_t index = 1; index < job->band_count; index++)
    for (int64_t y = bands[index].first; y < bands[index].end && follow(job, y, 1);)
      y++;
  for (size_t index = job->band_count - 1; index--;)
    for (int64_t y = bands[index].end - 1; y >= bands[index].first && follow(job, y, -1);)
      y--;
  for (const struct distance_band *band = bands; band < bands + job->band_count; band++)
    for (int64_t y = band->first; band->is_saturated && y < band->end; y++)
      if (job->kernels->is_saturated(weft_view_row(&job->result, y), job->result.width))
        return true;
  return false;
}

static bool make_bands(struct weft_run *run, struct distance_job *job) {
  const size_t bytes = weft_round_up(weft_row_bytes(&job->source), WEFT_WIDEST_VECTOR);
  const int64_t height = job->source.height;
  job->band_count = weft_count_bands(&job->source);
  job->bands = weft_allocate(run, &run->passing, job->band_count * sizeof *job->bands);
  for (size_t index = 0; index < job->band_count; index++) {
    /* Two rows, with a row's length of far pixels around each. */
    unsigned char *const memory = weft_allocate(run, &run->passing, 5 * bytes);
    if (!job->bands || !memory)
      return false;
    weft_fill(memory, 5 * bytes, job->far);
    const int64_t count = (int64_t)job->band_count, number = (int64_t)index;
    job->bands[index] =
        (struct distance_band){height * number / count, height * (number + 1) / count,
                               .spare = {memory + bytes, memory + 3 * bytes}};
  }
  return true;
}

/* The saturated pixels are what one erosion fewer than the greatest pixel would have left. */
static bool add_longer_distances(struct weft_run *run, struct distance_job *job) {
  const struct weft_view total = job->result;
  struct weft_frame_slot further;
  if (!weft_make_scratch(run, weft_size_of(&total), total.depth, &further))
    return false;
  job->least = total.depth == 8 ? UINT8_MAX : INT16_MAX;
  job->source = total;
  job->result = further.view;
  for (bool is_saturated = true; is_saturated; job->source = further.view) {
    is_saturated = transform(job);
    for (int64_t y = 0; y < total.height; y++)
      job->kernels->extend(weft_view_row(&total, y), weft_view_row(&further.view, y), total.width);
  }
  weft_release_block(further.block);
  return true;
}

bool weft_distance(struct weft_run *run, weft_frame result, weft_frame source, bool has_diagonals) {
  struct weft_frame_slot given;
  struct weft_frame_slot scratch;
  if (!weft_find_frame(run, source, run->first_stage, &given) || !weft_reserve_frame(run, result) ||
      !weft_make_scratch(run, weft_size_of(&given.view), given.view.depth, &scratch))
    return false;
  struct distance_job job = {.kernels =
                                 weft_distance_variants[weft_variant_index(given.view.depth)],
                             .result = scratch.view,
                             .source = given.view,
                             .least = 1,
                             .has_diagonals = has_diagonals,
                             .far = weft_border_pattern(WEFT_HIGHEST, given.view.depth)};
  const bool ran = make_bands(run, &job) && (!transform(&job) || add_longer_distances(run, &job));
  if (ran)
    weft_set_frame(run, result, scratch);
  weft_release_block(scratch.block);
  weft_empty_arena(&run->passing);
  return ran;
}
