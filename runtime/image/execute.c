/* Runs the stages that have been described. All that can fail comes before the first store. */
#include "runtime/image/execute.h"

#include "runtime/image/frames.h"
#include "runtime/threads/pool.h"

#include <string.h>

/* ---- Images that are both read and written ---- */

/* Loads the line from a copy of its image, made now. */
static bool take_snapshot(const struct weft_stage *stage, struct transfer *load) {
  struct line *const line = load->line;
  struct weft_frame_slot copy;
  if (!weft_make_scratch(stage->run, stage->size, line->depth, &copy))
    return false;
  for (int32_t row = 0; row < stage->size.height; row++)
    memcpy(weft_view_row(&copy.view, row), weft_view_row(&line->view, row),
           weft_row_bytes(&line->view));
  load->block = copy.block;
  line->view = copy.view;
  line->in_place = false;
  return true;
}

/* Whether each row is loaded before it is stored. An agent stores a row only after it has received
 * that row on all its streams, and so after the agents behind those have loaded it. The parts of
 * one agent do not wait for each other. */
static bool loads_first(const struct weft_stage *reader, const struct weft_stage *writer) {
  const struct agency *const loader = &reader->agency, *const storer = &writer->agency;
  if (writer->leader != reader->leader || loader->parts > 1)
    return false;
  return writer == reader || (loader->number < storer->number && storer->follows[loader->number]);
}

/* The stores of the stages that run later do no harm. */
static bool protect_load(const struct weft_stage *reader, struct transfer *load) {
  struct line *const line = load->line;
  const struct weft_stage *later = reader;
  while (later && later->leader == reader->leader)
    later = later->next;
  for (const struct weft_stage *writer = reader->run->first_stage; writer != later;
       writer = writer->next) {
    for (const struct transfer *store = writer->stores; store; store = store->next) {
      if (weft_same_view(&line->view, &store->line->view) && loads_first(reader, writer))
        line->in_place = true;
      else if (weft_views_overlap(&line->view, &store->line->view))
        return take_snapshot(reader, load);
    }
  }
  return true;
}

/* ---- Running ---- */

/* Plans every stage, and takes memory for the bands of the neediest that run at once. */
static struct weft_block *prepare(struct weft_run *run) {
  size_t bytes = 0, needed = 0;
  for (struct weft_stage *stage = run->first_stage; stage; stage = stage->next) {
    for (struct transfer *load = stage->loads; load; load = load->next)
      if (!load->block && !protect_load(stage, load))
        return NULL;
    if (!weft_plan(stage))
      return NULL;
    stage->plan->memory_offset = stage->leader == stage ? 0 : needed;
    needed = stage->plan->memory_offset + stage->plan->band_count * stage->plan->band_bytes;
    bytes = weft_larger(needed, bytes);
  }
  return weft_allocate_block(run, bytes);
}

void weft_gather_bands(struct band_job job, size_t count) {
  for (const struct step *step = job.stage->first_step; step; step = step->next)
    if (step->measure_count > 0)
      step->gather(step, (struct band_measures){job.memory + step->measures_offset,
                                                job.stage->plan->band_bytes, count});
}

void weft_run_bands(void *context, struct band_job job) {
  (void)context;
  const struct plan *const plan = job.stage->plan;
  if (plan->saves_rows)
    weft_parallel(plan->band_count, weft_save_rows, &job);
  weft_parallel(plan->band_count, weft_run_band, &job);
  weft_gather_bands(job, plan->band_count);
}

static void record_effects(const struct weft_stage *stage) {
  stage->run->store_count += stage->stores != NULL;
  for (const struct transfer *keep = stage->keeps; keep; keep = keep->next)
    weft_set_frame(stage->run, keep->frame,
                   (struct weft_frame_slot){.block = keep->block, .view = keep->line->view});
}

static void release_blocks(const struct transfer *transfer) {
  for (; transfer; transfer = transfer->next)
    weft_release_block(transfer->block);
}

bool weft_execute_with(struct weft_run *run, stage_runner *runner, void *context) {
  struct weft_block *const memory = run->failed ? NULL : prepare(run);
  for (const struct weft_stage *stage = run->first_stage; stage; stage = stage->next) {
    if (memory && !run->failed)
      runner(context, (struct band_job){.stage = stage, .memory = memory->bytes});
    if (memory && !run->failed)
      record_effects(stage);
    release_blocks(stage->loads);
    release_blocks(stage->keeps);
  }
  weft_release_block(memory);
  weft_empty_arena(&run->passing);
  run->first_stage = run->last_stage = NULL;
  return memory && !run->failed;
}

bool weft_execute(struct weft_run *run) {
  return weft_execute_with(run, weft_run_bands, NULL);
}
