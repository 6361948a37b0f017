/* Steps run as late as they can: each leads the stores by just what its readers reach below, so a
 * delay falls on the image that is loaded, which needs no buffer for it, wherever possible. Every
 * pass here goes once over the steps. */
#include "runtime/image/plan.h"

#include "runtime/image/instruction_set.h"
#include "runtime/image/layout.h"
#include "runtime/threads/count.h"

#include <weft/pacing.h>
#include <weft/ranges.h>

enum {
  BATCH_BYTES = 2048, /* of one line; more would push the rings out of the nearest cache */
  DEEP_BATCH_BYTES = 16384,
  NEAREST_CACHE = 48 << 10,
  CACHED_FRAME = 6 << 20,    /* bytes; prefetching smaller ones only costs time */
  LONGEST_BATCH = 16,        /* rows; more would save no further overhead */
  PORT_OVERHEAD = 128,       /* the cost of a row at a port beyond its pixels, in bytes */
  WORK_FOR_A_BAND = 1 << 20, /* bytes through ports that repay the waking of a worker */
  WAVE_LIMIT = 4,
  OWN_SHARE = 12,          /* in the shortest band of several waves */
  LINE_MEMORY = 256 << 20, /* that any stage may have; one on large images may have more */
  LINE_MEMORY_IN_FRAMES = 8,
};

/* ---- Reach ---- */

/* A reader is taken to need its own row too. Then a row that WEFT_NEAREST puts in place of one
 * outside the area is always in the ring, and no load ever trails a store. */
static void note_reader(struct step *step, const struct port *tap) {
  struct line *const line = tap->line;
  const int64_t up = weft_greatest(-tap->down, 0);
  line->above = weft_greatest(line->above, step->above + up);
  line->below = weft_greatest(line->below, step->below + weft_greatest(tap->down, 0));
  if (!line->last_reader || step->below - up < line->least_lead)
    line->least_lead = step->below - up;
  if (!line->last_reader)
    line->last_reader = step;
}

/* Goes backwards, from what is stored, sent or measured, and removes the steps that serve none. A
 * stream must be emptied, read or not. */
static void find_reach(struct weft_stage *stage) {
  for (struct step *step = stage->last_step; step; step = step->previous) {
    bool needed = (step->role != STEP_COMPUTES && step->role != STEP_LOADS) || step->measure_count;
    for (int32_t index = 0; index < step->output_count; index++) {
      const struct line *const output = step->ports[step->tap_count + index].line;
      needed |= output->last_reader != NULL;
      step->above = weft_greatest(step->above, output->above);
      step->below = weft_greatest(step->below, output->below);
    }
    if (!needed)
      weft_remove_step(stage, step);
    for (int32_t index = 0; needed && index < step->tap_count; index++)
      note_reader(step, &step->ports[index]);
  }
}

/* ---- Copies ---- */

/* Kernels may use an image's own rows if they stay inside them. */
static bool fits_an_image(const struct weft_stage *stage, const struct line *line) {
  return !weft_is_padded(line) &&
         (size_t)stage->size.width * weft_pixel_bytes(line->depth) >= weft_vector_bytes();
}

/* A step that makes rows outside its band must not write them where another band does. */
static bool can_store_directly(const struct weft_stage *stage, const struct line *line) {
  return fits_an_image(stage, line) && !line->view.pixels &&
         line->producer->role == STEP_COMPUTES && !line->producer->above && !line->producer->below;
}

static void remove_copies(struct weft_stage *stage) {
  for (const struct step *step = stage->first_step; step; step = step->next) {
    if (step->role != STEP_LOADS && step->role != STEP_STORES)
      continue;
    struct line *const source = step->ports[0].line;
    struct line *const copy = step->ports[1].line;
    if (step->role == STEP_LOADS && !source->in_place && fits_an_image(stage, copy))
      copy->view = source->view;
    else if (step->role == STEP_STORES && can_store_directly(stage, source))
      source->view = copy->view;
    else
      continue;
    weft_remove_step(stage, step);
  }
}

/* ---- Bands ---- */

static size_t widest_row(const struct weft_stage *stage) {
  size_t pixel = 1;
  for (const struct step *step = stage->first_step; step; step = step->next)
    if (step->depth == 16)
      pixel = 2;
  return (size_t)stage->size.width * pixel;
}

/* How many bands the stage can be cut into, if each is to move `least_work` bytes, and to make
 * `own_share` rows of its own for each that it repeats of its neighbours'. */
static size_t worthwhile_bands(const struct weft_stage *stage, size_t row_bytes, size_t least_work,
                               size_t own_share) {
  const size_t height = (size_t)stage->size.height;
  size_t ports = 0;
  size_t repeated = 0;
  for (const struct step *step = stage->first_step; step; step = step->next) {
    const size_t count = (size_t)step->tap_count + (size_t)step->output_count;
    ports += count;
    repeated += count * weft_smaller((size_t)(step->above + step->below), height);
  }
  const size_t rows_for_a_band = least_work / (ports * (row_bytes + PORT_OVERHEAD) + 1);
  return height / (size_t)weft_greatest((int64_t)rows_for_a_band,
                                        (int64_t)(own_share * repeated / (ports + 1)) + 1);
}

static size_t count_threads(const struct weft_stage *stage, size_t row_bytes) {
  const struct weft_thread_count *const count = weft_thread_count();
  const size_t most = count->requested ? (size_t)stage->size.height
                                       : worthwhile_bands(stage, row_bytes, WORK_FOR_A_BAND, 1);
  return most == 0 ? 1 : weft_smaller(most, (size_t)count->threads);
}

static size_t count_waves(const struct weft_stage *stage, size_t row_bytes, size_t threads) {
  const size_t most = worthwhile_bands(stage, row_bytes, WORK_FOR_A_BAND / 2, OWN_SHARE);
  size_t waves = 1;
  while (threads > 1 && waves < WAVE_LIMIT && threads << waves <= most)
    waves++;
  return waves;
}

/* Where the rings cannot stay in the nearest cache anyway, a step that makes several rows in its
 * turn at least finds there those that it has just read. */
static int64_t choose_batch(const struct weft_stage *stage, size_t row_bytes) {
  size_t rows = 0;
  for (const struct step *step = stage->first_step; step; step = step->next)
    for (int32_t index = 0; index < step->tap_count; index++)
      rows += step->ports[index].down != 0;
  const size_t bytes = rows * row_bytes > NEAREST_CACHE ? DEEP_BATCH_BYTES : BATCH_BYTES;
  return weft_greatest((int64_t)weft_smaller(bytes / row_bytes, LONGEST_BATCH), 1);
}

static size_t memory_limit(const struct weft_stage *stage, size_t row_bytes) {
  const size_t frame = weft_smaller(row_bytes * (size_t)stage->size.height, (size_t)1 << 48);
  return LINE_MEMORY + LINE_MEMORY_IN_FRAMES * frame;
}

bool weft_plan(struct weft_stage *stage) {
  struct plan *const plan = stage->plan = weft_stage_allocate(stage, 1, sizeof *plan);
  if (!plan)
    return false;
  find_reach(stage);
  remove_copies(stage);
  const size_t row_bytes = widest_row(stage);
  const size_t parts = (size_t)stage->agency.parts;
  plan->thread_count = parts ? parts : count_threads(stage, row_bytes);
  plan->batch = parts ? weft_batch_of_agents(stage->size.width) : choose_batch(stage, row_bytes);
  plan->prefetches = row_bytes * (size_t)stage->size.height > CACHED_FRAME;
  weft_lay_out_band(stage);
  const size_t affordable = memory_limit(stage, row_bytes) / plan->band_bytes;
  plan->thread_count = weft_smaller(plan->thread_count, affordable);
  if (plan->thread_count == 0 || plan->thread_count < parts)
    return weft_fail(stage->run, "the lines of a stage would need too much memory");
  const size_t waves = parts ? 1 : count_waves(stage, row_bytes, plan->thread_count);
  plan->band_count = plan->thread_count * weft_smaller(waves, affordable / plan->thread_count);
  return weft_make_border_rows(stage);
}
