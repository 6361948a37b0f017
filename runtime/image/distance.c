/* The distance transform. A pixel's distance is the least of that along its own row, and one more
 * than a neighbour's in the row above or below: so one sweep down and one up find it.
 *
 * Each thread does that for a band. What crosses the bands' edges is then carried on for as long as
 * it changes a row. Distances saturate at the greatest pixel; those that do are measured again,
 * from the rim of the saturated part. */
#include "runtime/image/frames.h"
#include "runtime/image/instruction_set.h"
#include "runtime/image/padding.h"
#include "runtime/threads/pool.h"

#include <weft/variant.h>

#ifndef WEFT_RUNTIME_DISTANCE_KERNELS
#define WEFT_RUNTIME_DISTANCE_KERNELS
/* Rows of the result and of `spare` have whole vectors. Beyond the area they are all far. */
struct distance_kernels {
  /* Distances along the row to a pixel below `least`, through two rows with margins as long. */
  void (*start)(void *row, const void *source, ptrdiff_t width, int32_t least, void *spare[2]);
  /* Both answer with a flag: a pixel changed; a pixel is saturated. */
  bool (*follow)(void *row, const void *behind, ptrdiff_t width, bool has_diagonals);
  bool (*is_saturated)(const void *row, ptrdiff_t width);
  /* Adds each distance but the first step, which the total has counted. */
  void (*extend)(void *total, const void *row, ptrdiff_t width);
};
#endif

#ifdef WEFT_VARIANT
#define one_further WEFT_LOCAL(one_further)

WEFT_INLINE weft_vector one_further(weft_vector distance) {
  return weft_addsat(distance, weft_splat(1));
}

/* After looking `reach` pixels each way, distances below twice that are right. */
static WEFT_TARGET void WEFT_LOCAL(start)(void *row, const void *source, ptrdiff_t width,
                                          int32_t least, void *spare[2]) {
  weft_pixel *known = spare[0], *next = spare[1];
  memcpy(known, source, (size_t)width * sizeof *known);
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
    const weft_vector is_set =
        weft_equal(weft_inf(weft_at(known, x), weft_splat(least)), weft_splat(least));
    weft_put(known, x, (is_set | ~weft_inside(x, width)) & weft_highest());
  }
  bool has_far = true;
  for (ptrdiff_t reach = 1; has_far && reach < width && reach < WEFT_PIXEL_MAX; reach *= 2) {
    weft_vector greatest = weft_splat(0);
    for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
      const weft_vector aside = weft_inf(weft_at(known, x - reach), weft_at(known, x + reach));
      const weft_vector nearest =
          weft_inf(weft_at(known, x), weft_addsat(aside, weft_splat(reach)));
      weft_put(next, x, nearest);
      greatest = weft_sup(greatest, nearest);
    }
    has_far = weft_any(weft_equal(greatest, weft_highest()));
    weft_pixel *const older = known;
    known = next;
    next = older;
  }
  memcpy(row, known, weft_round_up((size_t)width * sizeof *known, WEFT_VECTOR_BYTES));
}

static WEFT_TARGET bool WEFT_LOCAL(follow)(void *row, const void *behind, ptrdiff_t width,
                                           bool has_diagonals) {
  weft_vector changes = weft_splat(0);
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
    weft_vector nearest = weft_at(behind, x);
    if (has_diagonals)
      nearest = weft_inf(nearest, weft_inf(weft_at(behind, x - 1), weft_at(behind, x + 1)));
    const weft_vector old = weft_at(row, x), new = weft_inf(old, one_further(nearest));
    weft_put(row, x, new);
    changes |= old ^ new;
  }
  return weft_any(changes);
}

static WEFT_TARGET bool WEFT_LOCAL(is_saturated)(const void *row, ptrdiff_t width) {
  weft_vector greatest = weft_splat(0);
  ptrdiff_t x = 0;
  for (; x < width - WEFT_LANES; x += WEFT_LANES)
    greatest = weft_sup(greatest, weft_at(row, x));
  greatest = weft_sup(greatest, weft_at(row, x) & weft_inside(x, width));
  return weft_any(weft_equal(greatest, weft_highest()));
}

static WEFT_TARGET void WEFT_LOCAL(extend)(void *total, const void *row, ptrdiff_t width) {
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES)
    weft_put(total, x, weft_at(total, x) + weft_sup(weft_at(row, x), weft_splat(1)) - 1);
}

static const struct distance_kernels WEFT_LOCAL(kernels) = {
    WEFT_LOCAL(start), WEFT_LOCAL(follow), WEFT_LOCAL(is_saturated), WEFT_LOCAL(extend)};

#include "runtime/image/distance.c"
#else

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
  static const struct distance_kernels *const variants[] = WEFT_VARIANTS(&kernels);
  struct weft_frame_slot given;
  struct weft_frame_slot scratch;
  if (!weft_find_frame(run, source, run->first_stage, &given) || !weft_reserve_frame(run, result) ||
      !weft_make_scratch(run, weft_size_of(&given.view), given.view.depth, &scratch))
    return false;
  struct distance_job job = {.kernels = variants[weft_variant_index(given.view.depth)],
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

#endif
