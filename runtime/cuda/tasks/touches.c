/* A touch is only a bound, so it may take in bytes that the source never reads and that are not
 * there. Such bytes are tried before a copy relies on them. */
#include "runtime/cuda/tasks/job.h"

#include <sys/uio.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES_AT_ONCE = 256 };
static const size_t LONGEST = (size_t)1 << 40;

/* What would leave the address space stands for all of it. */
struct weft_span weft_span_of(const struct weft_touch *touch) {
  const uintptr_t base = (uintptr_t)touch->base;
  struct weft_span span = {0, 0};
  if (!weft_is_empty(touch->offsets) &&
      (__builtin_add_overflow(base, touch->offsets.low, &span.first) ||
       __builtin_add_overflow(base, touch->offsets.high, &span.end) ||
       __builtin_add_overflow(span.end, 1, &span.end)))
    return (struct weft_span){0, UINTPTR_MAX};
  return span;
}

struct weft_span weft_common_span(struct weft_span first, struct weft_span second) {
  const struct weft_span common = {first.first > second.first ? first.first : second.first,
                                   first.end < second.end ? first.end : second.end};
  return common.first < common.end ? common : (struct weft_span){0, 0};
}

struct weft_span weft_joint_span(struct weft_span first, struct weft_span second) {
  if (!weft_length_of(first) || !weft_length_of(second))
    return weft_length_of(first) ? first : second;
  return (struct weft_span){first.first < second.first ? first.first : second.first,
                            first.end > second.end ? first.end : second.end};
}

/* The kernel reads a byte of each page for us, and answers with an error where we would fault. */
static bool can_read(struct weft_span span) {
  struct iovec pages[PAGES_AT_ONCE];
  char bytes[PAGES_AT_ONCE];
  for (uintptr_t page = span.first / PAGE * PAGE; page < span.end;) {
    size_t count = 0;
    for (; count < PAGES_AT_ONCE && page < span.end; page += PAGE)
      pages[count++] = (struct iovec){(void *)page, 1}; // NOLINT(performance-no-int-to-ptr)
    if (process_vm_readv(getpid(), &(struct iovec){bytes, count}, 1, pages, count, 0) !=
        (ssize_t)count)
      return false;
  }
  return true;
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
  return can_read(weft_common_span(span, (struct weft_span){0, known.first})) &&
         can_read(weft_common_span(span, (struct weft_span){known.end, UINTPTR_MAX}));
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
