/* The versions of a pipeline's objects. All slots have one layout, so a pointer into one leads to
 * the same place in another once their distance is added. */
#ifndef WEFT_RUNTIME_PIPELINES_SLOTS_H
#define WEFT_RUNTIME_PIPELINES_SLOTS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <weft/pipeline.h>

enum { WEFT_NO_ERROR_YET = INT_MIN };

struct weft_slot {
  struct weft_iteration iteration;
  int error; /* errno, or WEFT_NO_ERROR_YET */
  unsigned floating_point_flags;
};

struct weft_slots {
  const struct weft_pipeline *pipeline;
  const struct weft_object *objects;
  char *memory;
  size_t stride;
};

/* Each version starts as a copy of its original. False without memory. */
bool weft_make_slots(struct weft_slots *slots);
void weft_free_slots(const struct weft_slots *slots);

static inline struct weft_slot *weft_slot_of(const struct weft_slots *slots, long iteration) {
  return (struct weft_slot *)(slots->memory +
                              iteration % slots->pipeline->weft_slot_count * slots->stride);
}

/* Before and after a stage runs. The former brings the stage's state from the previous slot. */
void weft_carry_state(const struct weft_slots *slots, long iteration, int stage);
void weft_note_lines(const struct weft_slots *slots, long iteration, int stage);

/* Gives the program the parts that a slot has completed, but for those that `next` has too. Without
 * a next one the loop is over. */
void weft_write_back(const struct weft_slots *slots, const struct weft_slot *slot,
                     const struct weft_slot *next);

#endif
