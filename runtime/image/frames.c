/* Frames, and how lines come from and go to them. */
#include "runtime/image/frames.h"

#include "runtime/threads/count.h"

#include <string.h>
#include <weft/vector/constant.h>

enum { BYTES_FOR_A_BAND = 64 << 10 }; /* that repay the waking of a worker */

size_t weft_count_bands(const struct weft_view *frame) {
  const struct weft_thread_count *const count = weft_thread_count();
  const int64_t worthwhile = (int64_t)weft_row_bytes(frame) * frame->height / BYTES_FOR_A_BAND;
  const int64_t wanted =
      count->requested ? count->threads : weft_clamp(worthwhile, 1, count->threads);
  return (size_t)weft_clamp(wanted, 1, frame->height);
}

bool weft_make_scratch(struct weft_run *run, struct weft_size size, uint32_t depth,
                       struct weft_frame_slot *scratch) {
  const size_t stride =
      weft_round_up((size_t)size.width * weft_pixel_bytes(depth), WEFT_BLOCK_ALIGNMENT) +
      SCRATCH_GAP;
  struct weft_block *const block =
      weft_allocate_block(run, SCRATCH_GAP + stride * (size_t)size.height);
  if (!block)
    return false;
  *scratch = (struct weft_frame_slot){
      .block = block,
      .view = {block->bytes + SCRATCH_GAP, (ptrdiff_t)stride, size.width, size.height, depth}};
  return true;
}

bool weft_reserve_frame(struct weft_run *run, weft_frame frame) {
  const size_t number = (uint32_t)frame;
  if (number < run->frame_count)
    return true;
  const size_t count = 2 * number + 8;
  struct weft_frame_slot *const frames = weft_allocate(run, &run->lasting, count * sizeof *frames);
  if (!frames)
    return false;
  if (run->frames)
    memcpy(frames, run->frames, run->frame_count * sizeof *frames);
  run->frames = frames;
  run->frame_count = count;
  return true;
}

void weft_set_frame(struct weft_run *run, weft_frame frame, struct weft_frame_slot contents) {
  weft_hold_block(contents.block);
  weft_release_block(run->frames[frame].block);
  run->frames[frame] = contents;
}

static struct weft_frame_slot contents_of(const struct weft_run *run, weft_frame frame) {
  return (uint32_t)frame < run->frame_count ? run->frames[frame] : (struct weft_frame_slot){0};
}

bool weft_bind(struct weft_run *run, weft_frame frame, const void *image) {
  if (!weft_reserve_frame(run, frame))
    return false;
  weft_set_frame(run, frame, (struct weft_frame_slot){.image = image});
  return true;
}

bool weft_share(struct weft_run *run, weft_frame to, weft_frame from) {
  if (!weft_reserve_frame(run, to))
    return false;
  weft_set_frame(run, to, contents_of(run, from));
  return true;
}

void weft_drop(struct weft_run *run, weft_frame frame) {
  if ((uint32_t)frame < run->frame_count)
    weft_set_frame(run, frame, (struct weft_frame_slot){0});
}

/* What the frame will hold once the stages before `reader` have run. */
static struct weft_frame_slot contents_before(const struct weft_run *run, weft_frame frame,
                                              const struct weft_stage *reader) {
  struct weft_frame_slot found = contents_of(run, frame);
  for (const struct weft_stage *stage = run->first_stage; stage != reader; stage = stage->next)
    for (const struct transfer *keep = stage->keeps; keep; keep = keep->next)
      if (keep->frame == frame)
        found = (struct weft_frame_slot){.block = keep->block, .view = keep->line->view};
  return found;
}

bool weft_find_frame(struct weft_run *run, weft_frame frame, const struct weft_stage *reader,
                     struct weft_frame_slot *found) {
  *found = contents_before(run, frame, reader);
  if (found->block || !weft_view_image(found->image, &found->view))
    return true;
  weft_fail(run, "an image is read that is not valid");
  return false;
}

/* ---- Transfers ---- */

/* Makes the line's rows those of the frame, and records that in the list. */
static struct transfer *attach(struct weft_stage *stage, struct transfer **list, struct line *line,
                               const struct weft_frame_slot *frame) {
  struct transfer *const transfer = weft_stage_allocate(stage, 1, sizeof *transfer);
  if (!transfer || !line)
    return NULL;
  const struct weft_view *const view = &frame->view;
  if (!weft_view_has_shape(view, stage->size, line->depth))
    return weft_fail(stage->run, "an image does not have the shape of its stage");
  line->view = *view;
  *transfer = (struct transfer){.line = line, .block = frame->block, .next = *list};
  *list = transfer;
  return transfer;
}

weft_line weft_load(struct weft_stage *stage, weft_frame frame) {
  struct weft_frame_slot source;
  if (!stage || !weft_find_frame(stage->run, frame, stage->leader, &source))
    return 0;
  struct line *const origin = weft_make_line(stage, source.view.depth);
  if (!attach(stage, &stage->loads, origin, &source))
    return 0;
  weft_hold_block(source.block);
  struct line *const line = weft_add_copy(stage, origin, STEP_LOADS);
  if (line)
    line->origin = origin;
  return weft_number_line(stage, line);
}

void weft_keep(struct weft_stage *stage, weft_line line, weft_frame frame) {
  struct line *const copy = weft_add_copy(stage, weft_numbered_line(stage, line), STEP_STORES);
  struct weft_frame_slot scratch;
  if (!copy || !weft_reserve_frame(stage->run, frame) ||
      !weft_make_scratch(stage->run, stage->size, copy->depth, &scratch))
    return;
  struct transfer *const keep = attach(stage, stage->keeps_end, copy, &scratch);
  if (!keep)
    return;
  keep->frame = frame;
  stage->keeps_end = &keep->next;
}

void weft_store(struct weft_stage *stage, weft_line line, const void *image) {
  struct line *const copy = weft_add_copy(stage, weft_numbered_line(stage, line), STEP_STORES);
  struct weft_frame_slot target = {0};
  if (!copy)
    return;
  if (weft_view_image(image, &target.view))
    weft_fail(stage->run, "an image is written that is not valid");
  else
    attach(stage, &stage->stores, copy, &target);
}

void weft_store_frame(struct weft_run *run, weft_frame frame, const void *image) {
  struct weft_frame_slot source = contents_before(run, frame, NULL);
  if ((!source.block && source.image == image) || !weft_find_frame(run, frame, NULL, &source))
    return;
  const struct weft_size size = weft_size_of(&source.view);
  struct weft_stage *const stage = weft_stage(run, size);
  weft_store(stage, weft_load(stage, frame), image);
}
