/* The state of one execution of a region. */
#ifndef WEFT_RUNTIME_RUN_H
#define WEFT_RUNTIME_RUN_H

#include "runtime/regions/memory.h"

#include <weft/region.h>

/* What weft_scratch() has taken from the heap, and what is left of its block for small requests. */
struct weft_scratch_use {
  size_t bytes, blocks;
  unsigned char *free;
  size_t room;
};

struct weft_run {
  struct weft_heap heap;
  struct weft_tally *tally;
  int saved_errno;

  struct weft_arena lasting; /* until the run ends */
  struct weft_claim *claims;
  struct weft_creation *creations;
  struct weft_frame_slot *frames;
  size_t frame_count;
  struct weft_rounds *rounds; /* one for each loop */
  size_t store_count;         /* of the stages so far that wrote an image */
  struct weft_scratch_use scratch;

  struct weft_arena passing; /* until the next weft_execute() ends */
  struct weft_stage *first_stage, *last_stage;
  bool failed; /* describing went wrong, which weft_execute() will answer */

  char reason[]; /* of fixed size, but outside the struct so that a new run need not clear it */
};

/* weft_fall_back() with a reason in the manner of printf(). */
__attribute__((format(printf, 2, 3))) bool weft_give_up(struct weft_run *run, const char *format,
                                                        ...);

/* Forgets the claims, the created images and the reason of a run that has described no stage, so
 * that another version of its region can start. */
void weft_restart(struct weft_run *run);

/* Makes weft_execute() answer false. Returns NULL, for the caller to pass on. */
void *weft_fail(struct weft_run *run, const char *reason);

/* Zeroed memory from one of the run's arenas, or a block of its heap; else they fail the run. */
void *weft_allocate(struct weft_run *run, struct weft_arena *arena, size_t size);
struct weft_block *weft_allocate_block(struct weft_run *run, size_t size);

#endif
