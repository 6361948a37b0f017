/* A touch is only a bound, so it may take in bytes that the source never reads and that are not
 * there. Such bytes are tried before a copy relies on them. */
#include "runtime/cuda/tasks/job.h"

static const size_t LONGEST = (size_t)1 << 40;

/* What would leave the address space stands for all of it. */
struct weft_span weft_span_of(const struct weft_touch *touch) {
  const uintptr_t base = (uintptr_t)touch->base;
  struct weft_span span = {0, 0};
  if (!weft_is_empty(touch->offsets) &&
      (__builtin_add_overflow(base, touch->offsets.low, &span.start) ||
       __builtin_add_overflow(base, touch->offsets.high, &span.end) ||
       __builtin_add_overflow(span.end, 1, &span.end)))
    return (struct weft_span){0, UINTPTR_MAX};
  return span;
}

/* What lies between two bytes that one pointer reaches is in the same object. */
static struct weft_span known_to_exist(const struct weft_touch *touches, int count,
                                       const void *base) {
  struct weft_span known = {0, 0};
  for (const struct weft_touch *touch = touches; touch < touches + count; touch++)
    if (touch->base == base && touch->traits & WEFT_EXISTS)
      known = weft_joint_span(known, weft_span_of(touch));
  return known;
}

static bool exists(struct weft_span span, struct weft_span known) {
  return weft_is_readable(weft_common_span(span, (struct weft_span){0, known.start})) &&
         weft_is_readable(weft_common_span(span, (struct weft_span){known.end, UINTPTR_MAX}));
}

const char *weft_judge_touches(const struct weft_touch *touches, int count) {
  for (const struct weft_touch *touch = touches; touch < touches + count; touch++) {
    const struct weft_span span = weft_span_of(touch);
    if (touch->window == WEFT_NO_WINDOW || !weft_length_of(span))
      continue;
    if (weft_length_of(span) > LONGEST)
      return "nothing bounds what a loop touches";
    if ((uintptr_t)touch->base % touch->alignment)
      return "an array is not aligned";
    if (touch->traits & WEFT_READS && !exists(span, known_to_exist(touches, count, touch->base)))
      return "the bounds on what a loop reads take in memory that is not there";
  }
  return NULL;
}
