/* How many threads may work at once. */
#ifndef WEFT_RUNTIME_COUNT_H
#define WEFT_RUNTIME_COUNT_H

#include <stdbool.h>

enum { WEFT_THREAD_LIMIT = 1024 };

struct weft_thread_count {
  int threads;    /* the calling thread included */
  int cores;      /* that this process may use */
  bool requested; /* WEFT_THREADS gave the number */
};

const struct weft_thread_count *weft_thread_count(void);

static inline bool weft_is_crowded(void) {
  const struct weft_thread_count *const count = weft_thread_count();
  return count->threads > count->cores;
}

#endif
