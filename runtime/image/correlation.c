/* The mean distance between a pattern and each of its shifts over a larger reference. */
#include "runtime/image/correlation.h"

#include "runtime/image/frames.h"
#include "runtime/image/instruction_set.h"
#include "runtime/image/measures.h"
#include "runtime/threads/count.h"
#include "runtime/threads/pool.h"

#include <string.h>
#include <weft/variant.h>

#ifdef WEFT_VARIANT

/* It reads images directly, so it stays inside rows that are shorter than a vector. */
WEFT_KERNEL(distance) {
  const weft_pixel *const first = weft_tap(row, 0);
  const weft_pixel *const second = weft_tap(row, 1);
  if (row->width < WEFT_LANES) {
    for (ptrdiff_t x = 0; x < row->width; x++)
      row->measures->sums[0] += (uint32_t)(weft_pixel)weft_magnitude(first[x] - second[x]);
    return;
  }
  weft_total total = weft_volume_start();
  WEFT_EACH_VECTOR (row, x) {
    const weft_vector difference = weft_absdiff(weft_at(first, x), weft_at(second, x));
    total = weft_volume_add(total, difference, WEFT_FRESH(x));
  }
  weft_volume_finish(row, 0, total);
}

#include "runtime/image/correlation.c"
#else

enum { WORK_FOR_A_THREAD = 1 << 19 }; /* pixels compared */

struct correlation {
  struct weft_view result, pattern, reference;
  weft_kernel_function *distance;
};

static uint32_t distance_at(const struct correlation *job, size_t right, size_t down) {
  const struct weft_view *const pattern = &job->pattern;
  union weft_lanes total = {0};
  struct weft_cursor taps[2];
  struct weft_row row = {.taps = taps, .measures = &total, .width = pattern->width};
  for (int64_t y = 0; y < pattern->height; y++) {
    taps[0].pixels = weft_view_row(pattern, y);
    taps[1].pixels = weft_view_row(&job->reference, y + (int64_t)down) +
                     right * weft_pixel_bytes(pattern->depth);
    job->distance(&row);
  }
  return (uint32_t)weft_combine_lanes(&total, WEFT_VOLUME, pattern->depth);
}

static void correlate_row(void *context, size_t down) {
  const struct correlation *const job = context;
  const uint64_t pixel_count = (uint64_t)job->pattern.width * (uint64_t)job->pattern.height;
  const size_t pixel = weft_pixel_bytes(job->result.depth);
  unsigned char *const output = weft_view_row(&job->result, (int64_t)down);
  for (size_t right = 0; right < (size_t)job->result.width; right++) {
    const uint64_t mean = distance_at(job, right, down) / pixel_count;
    memcpy(output + right * pixel, &mean, pixel); /* its low bytes come first */
  }
}

static bool shapes_fit(struct weft_size result, const struct weft_view *pattern,
                       const struct weft_view *reference, uint32_t horizon) {
  return reference->depth == pattern->depth &&
         weft_fits_horizon(result, weft_size_of(pattern), weft_size_of(reference), horizon);
}

bool weft_correlate(struct weft_run *run, weft_frame result, struct weft_size result_size,
                    weft_frame pattern, weft_frame reference, uint32_t horizon) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(distance);
  struct weft_frame_slot small;
  struct weft_frame_slot large;
  struct weft_frame_slot scratch;
  if (!weft_find_frame(run, pattern, run->first_stage, &small) ||
      !weft_find_frame(run, reference, run->first_stage, &large))
    return false;
  if (!shapes_fit(result_size, &small.view, &large.view, horizon))
    return weft_fall_back(run, "the images of a correlation do not fit its horizon");
  if (!weft_reserve_frame(run, result) ||
      !weft_make_scratch(run, result_size, small.view.depth, &scratch))
    return false;

  struct correlation job = {scratch.view, small.view, large.view,
                            weft_choose_variant(variants, small.view.depth)};
  const size_t side = (size_t)result_size.height;
  const size_t pixel_count = (size_t)small.view.width * (size_t)small.view.height;
  if (weft_thread_count()->requested || pixel_count > WORK_FOR_A_THREAD / (side * side))
    weft_parallel(side, correlate_row, &job);
  else
    for (size_t down = 0; down < side; down++)
      correlate_row(&job, down);
  weft_set_frame(run, result, scratch);
  weft_release_block(scratch.block);
  return true;
}

#endif
