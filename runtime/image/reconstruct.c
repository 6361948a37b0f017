/* Morphological reconstruction. Pixels only move towards the mask, and never past where the
 * stepwise loop would leave them, so any order of visits that ends with none due gives its result.
 *
 * Each thread settles a band of rows against copies of its neighbours' edge rows. The copies are
 * then renewed, and that is repeated until they stay the same. */
#include "runtime/image/frames.h"
#include "runtime/image/instruction_set.h"
#include "runtime/image/padding.h"
#include "runtime/image/stencils.h"
#include "runtime/image/sweep.h"
#include "runtime/threads/pool.h"

#include <stdalign.h>

enum { SLAB_BYTES = 160 << 10 }; /* of the marker, which with the mask's stay in the second cache */

struct sweep_band {
  struct territory territory;
  unsigned char *copies[DIRECTIONS]; /* of the rows outside */
  bool renewed[DIRECTIONS];
};

struct sweep_job {
  struct reconstruction whole;
  struct weft_view given_marker, given_mask; /* copied to those of the whole, unless the same */
  bool pads_mask;
  uint16_t nothing; /* the pattern of the value that never spreads */
  first_visit_function *first_visit;
  sweep_function *sweep;
  struct sweep_band *bands;
  size_t band_count;
};

/* ---- One band ---- */

static void make_row_due(const struct territory *territory, enum direction direction, ptrdiff_t y) {
  memset(weft_due_vectors(territory, direction, y), UINT8_MAX,
         (size_t)territory->whole->word_count * sizeof(uint64_t));
}

/* Only these rows may have vectors that are due, and only in this direction. */
static void settle(const struct sweep_job *job, const struct territory *territory,
                   enum direction direction, struct rows rows) {
  for (; rows.first < rows.end; direction = !direction)
    rows = job->sweep(territory, direction, rows);
}

/* Fills the row's last vector, and the pixels on both sides of its vectors. */
static void pad_row(unsigned char *row, size_t bytes, uint16_t pattern) {
  weft_fill(row - PADDING_UNIT, PADDING_UNIT, pattern);
  weft_fill(row + bytes, weft_round_up(bytes, WEFT_WIDEST_VECTOR) - bytes + PADDING_UNIT, pattern);
}

static void prepare_row(const struct sweep_job *job, const struct weft_view *view,
                        const struct weft_view *given, ptrdiff_t y) {
  if (view->pixels != given->pixels)
    memcpy(weft_view_row(view, y), weft_view_row(given, y), weft_row_bytes(view));
  pad_row(weft_view_row(view, y), weft_row_bytes(view), job->nothing);
}

/* The territory grows by a slab at a time, so that all but the first sweep find it in the cache. */
static void start_band(void *context, size_t index) {
  const struct sweep_job *const job = context;
  alignas(WEFT_WIDEST_VECTOR) uint32_t likenesses[WORD_VECTORS] = {0};
  struct territory territory = job->bands[index].territory;
  territory.likenesses = likenesses;
  const struct rows all = territory.rows;
  const ptrdiff_t slab = SLAB_BYTES / job->whole.marker.stride + 1;
  for (ptrdiff_t first = all.first; first < all.end; first += slab) {
    territory.rows.end = first + slab < all.end ? first + slab : all.end;
    for (ptrdiff_t y = first; y < territory.rows.end; y++) {
      prepare_row(job, &job->whole.marker, &job->given_marker, y);
      if (job->pads_mask)
        prepare_row(job, &job->whole.mask, &job->given_mask, y);
      job->first_visit(&territory, y);
    }
    make_row_due(&territory, UPWARD, first - 1); /* which has had no row below it until now */
    settle(job, &territory, UPWARD, (struct rows){first - (first > all.first), territory.rows.end});
  }
}

static void resume_band(void *context, size_t index) {
  const struct sweep_job *const job = context;
  alignas(WEFT_WIDEST_VECTOR) uint32_t likenesses[WORD_VECTORS] = {0};
  struct territory territory = job->bands[index].territory;
  territory.likenesses = likenesses;
  for (enum direction direction = DOWNWARD; direction < DIRECTIONS; direction++) {
    const ptrdiff_t edge = weft_first_row_of_sweep(territory.rows, direction);
    if (job->bands[index].renewed[direction]) {
      make_row_due(&territory, direction, edge);
      settle(job, &territory, direction, (struct rows){edge, edge + 1});
    }
  }
}

/* ---- All bands ---- */

static bool renew_copy(const struct weft_view *marker, unsigned char *copy, ptrdiff_t y) {
  if (y < 0 || y >= marker->height ||
      memcmp(copy, weft_view_row(marker, y), weft_row_bytes(marker)) == 0)
    return false;
  memcpy(copy, weft_view_row(marker, y), weft_row_bytes(marker));
  return true;
}

/* Returns how many bands have more to do. */
static size_t exchange_edges(const struct sweep_job *job) {
  const struct weft_view *const marker = &job->whole.marker;
  size_t count = 0;
  for (struct sweep_band *band = job->bands; band < job->bands + job->band_count; band++) {
    const struct rows rows = band->territory.rows;
    band->renewed[DOWNWARD] = renew_copy(marker, band->copies[DOWNWARD], rows.first - 1);
    band->renewed[UPWARD] = renew_copy(marker, band->copies[UPWARD], rows.end);
    count += band->renewed[DOWNWARD] || band->renewed[UPWARD];
  }
  return count;
}

static bool make_band(struct weft_run *run, const struct sweep_job *job, size_t index) {
  const size_t height = (size_t)job->whole.marker.height;
  const size_t stride = (size_t)job->whole.marker.stride;
  const size_t words = (size_t)job->whole.word_count;
  struct sweep_band *const band = &job->bands[index];
  const struct rows rows = {(ptrdiff_t)(height * index / job->band_count),
                            (ptrdiff_t)(height * (index + 1) / job->band_count)};
  band->territory = (struct territory){.whole = &job->whole, .rows = rows};
  for (enum direction direction = DOWNWARD; direction < DIRECTIONS; direction++) {
    const size_t due_bytes = (size_t)(rows.end - rows.first + 2) * words * sizeof(uint64_t);
    uint64_t *const due = weft_allocate(run, &run->passing, due_bytes);
    unsigned char *const copy = weft_allocate(run, &run->passing, stride);
    if (!due || !copy)
      return false;
    weft_fill(copy, stride, job->nothing);
    band->territory.outside[direction] = band->copies[direction] = copy + PADDING_UNIT;
    band->territory.due[direction] = due + words;
  }
  return true;
}

static bool run_bands(struct weft_run *run, struct sweep_job *job) {
  job->band_count = weft_count_bands(&job->whole.marker);
  job->bands = weft_allocate(run, &run->passing, job->band_count * sizeof *job->bands);
  for (size_t index = 0; index < job->band_count; index++)
    if (!job->bands || !make_band(run, job, index))
      return false;
  weft_parallel(job->band_count, start_band, job);
  for (size_t busy; (busy = exchange_edges(job)) > 0;) {
    if (busy > 1) /* a lone band is not worth passing between threads */
      weft_parallel(job->band_count, resume_band, job);
    else
      for (size_t index = 0; index < job->band_count; index++)
        resume_band(job, index);
  }
  return true;
}

/* ---- The job ---- */

static struct trio trio_of(const int32_t row[3], bool mirrored) {
  return (struct trio){row[mirrored ? 2 : 0] != 0, row[1] != 0, row[mirrored ? 0 : 2] != 0};
}

static struct sweep_job describe_job(const struct weft_view *marker, const struct weft_view *mask,
                                     enum weft_morphology kind, const int32_t neighbours[9]) {
  const bool dilates = weft_dilates(kind);
  const bool hexagonal = weft_is_hexagonal(kind);
  const size_t last_vector = (weft_row_bytes(marker) - 1) / weft_vector_bytes();
  const size_t variant = weft_variant_index(marker->depth);
  return (struct sweep_job){
      .whole = {.dilates = dilates,
                .own = trio_of(neighbours + 3, false),
                .behind = {{trio_of(neighbours, false), trio_of(neighbours, hexagonal)},
                           {trio_of(neighbours + 6, false), trio_of(neighbours + 6, hexagonal)}},
                .vector_count = (ptrdiff_t)last_vector + 1,
                .word_count = (ptrdiff_t)(last_vector / WORD_VECTORS + 1)},
      .given_marker = *marker,
      .given_mask = *mask,
      .pads_mask = weft_row_bytes(mask) % weft_vector_bytes() != 0,
      .nothing = weft_border_pattern(dilates ? WEFT_LOWEST : WEFT_HIGHEST, marker->depth),
      .first_visit = weft_first_visit_variants[variant],
      .sweep = weft_sweep_variants[variant]};
}

/* Holds the frame's block, or puts new scratch memory in its place. */
static bool hold_or_replace(struct weft_run *run, struct weft_frame_slot *frame, bool replaces) {
  const struct weft_size size = weft_size_of(&frame->view);
  if (replaces)
    return weft_make_scratch(run, size, frame->view.depth, frame);
  weft_hold_block(frame->block);
  return true;
}

bool weft_reconstruct(struct weft_run *run, weft_frame frame, weft_frame mask,
                      enum weft_morphology kind, const int32_t neighbours[9]) {
  struct weft_frame_slot marker;
  struct weft_frame_slot limit;
  if (run->failed || (run->first_stage && !weft_execute(run)) ||
      !weft_find_frame(run, frame, NULL, &marker) || !weft_find_frame(run, mask, NULL, &limit))
    return false;
  if (!weft_view_has_shape(&marker.view, weft_size_of(&limit.view), limit.view.depth))
    return weft_fail(run, "a marker does not have the shape of its mask");
  struct sweep_job job = describe_job(&marker.view, &limit.view, kind, neighbours);
  if (!hold_or_replace(run, &marker, !marker.block || marker.block->holders > 1) ||
      !hold_or_replace(run, &limit, !limit.block && job.pads_mask))
    return false;
  job.whole.marker = marker.view;
  job.whole.mask = limit.view;
  const bool ran = run_bands(run, &job);
  if (ran)
    weft_set_frame(run, frame, marker);
  weft_release_block(marker.block);
  weft_release_block(limit.block);
  weft_empty_arena(&run->passing);
  return ran;
}
