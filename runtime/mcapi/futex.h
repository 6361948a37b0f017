/* Sleeping on a word that other processes may change. */
#ifndef WEFT_RUNTIME_MCAPI_FUTEX_H
#define WEFT_RUNTIME_MCAPI_FUTEX_H

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NEVER LLONG_MAX

/* The deadline is on the clock of weft_nanoseconds. May return early. */
static inline void sleep_while(atomic_uint *word, unsigned value, long long deadline) {
  const struct timespec end = {deadline / 1000000000, deadline % 1000000000};
  syscall(SYS_futex, word, FUTEX_WAIT_BITSET, value, deadline == NEVER ? NULL : &end, NULL,
          FUTEX_BITSET_MATCH_ANY);
}

static inline void wake_sleepers(atomic_uint *word) {
  syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

#endif
