/* Whole images between stages. */
#ifndef WEFT_RUNTIME_FRAMES_H
#define WEFT_RUNTIME_FRAMES_H

#include "runtime/image/graph.h"

/* The rows of scratch memory are whole cache lines, with so many spare bytes around each. */
enum { SCRATCH_GAP = WEFT_BLOCK_ALIGNMENT };

/* What a frame's number stands for: an image, scratch memory, or nothing. */
struct weft_frame_slot {
  const void *image;
  struct weft_block *block;
  struct weft_view view;
};

/* Into how many bands to cut a frame that is swept, one for each thread. */
size_t weft_count_bands(const struct weft_view *frame);

/* Those that can answer false have then failed the run. */

/* New scratch memory, whose block the caller holds. */
bool weft_make_scratch(struct weft_run *run, struct weft_size size, uint32_t depth,
                       struct weft_frame_slot *scratch);

/* Makes room for the number, so that setting it cannot fail. The frame holds the block too. */
bool weft_reserve_frame(struct weft_run *run, weft_frame frame);
void weft_set_frame(struct weft_run *run, weft_frame frame, struct weft_frame_slot contents);

/* What the frame will hold when `reader` starts, or after all stages if that is NULL. */
bool weft_find_frame(struct weft_run *run, weft_frame frame, const struct weft_stage *reader,
                     struct weft_frame_slot *found);

#endif
