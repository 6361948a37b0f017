/* Stretches of addresses. */
#ifndef WEFT_RUNTIME_BASE_SPANS_H
#define WEFT_RUNTIME_BASE_SPANS_H

#include "runtime/base/sizes.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WEFT_SMALLEST_PAGE = 4096 };

/* From `start` up to `end`. */
struct weft_span {
  uintptr_t start, end;
};

static inline size_t weft_length_of(struct weft_span span) {
  return span.end - span.start;
}

static inline struct weft_span weft_common_span(struct weft_span first, struct weft_span second) {
  const struct weft_span common = {weft_larger(first.start, second.start),
                                   weft_smaller(first.end, second.end)};
  return common.start < common.end ? common : (struct weft_span){0, 0};
}

/* The least that holds both. */
static inline struct weft_span weft_joint_span(struct weft_span first, struct weft_span second) {
  if (!weft_length_of(first) || !weft_length_of(second))
    return weft_length_of(first) ? first : second;
  return (struct weft_span){weft_smaller(first.start, second.start),
                            weft_larger(first.end, second.end)};
}

/* The kernel compares a word of each page, moves no waiter, and reports a fault in place of raising
 * it. This changes errno. */
static inline bool weft_is_readable(struct weft_span span) {
  for (uintptr_t page = span.start / WEFT_SMALLEST_PAGE * WEFT_SMALLEST_PAGE; page < span.end;
       page += WEFT_SMALLEST_PAGE)
    if (syscall(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, NULL, page, 0) < 0 &&
        errno == EFAULT)
      return false;
  return true;
}

#endif
