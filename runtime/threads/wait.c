#include "runtime/threads/wait.h"

#include "runtime/threads/count.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  SPIN_NANOSECONDS = 100000, /* about twice what it costs to sleep and be woken */
  SOMEONE_ASLEEP = 1,        /* a flag in the word of news, below the edition */
  NEXT_EDITION = 2,
};

static long long read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

long long weft_nanoseconds(void) {
  return read_clock(CLOCK_MONOTONIC);
}

long long weft_thread_nanoseconds(void) {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* With more threads than cores, a spinning thread would only delay the one that it waits for. */
long long weft_spin_deadline(void) {
  return weft_is_crowded() ? 0 : weft_nanoseconds() + SPIN_NANOSECONDS;
}

bool weft_spin(long long deadline) {
  for (int turn = 0; turn < 4; turn++) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
  }
  return weft_nanoseconds() < deadline;
}

void weft_sleep_while(atomic_uint *word, unsigned value) {
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

void weft_sleep_at_most(atomic_uint *word, unsigned value, long long nanoseconds) {
  const struct timespec limit = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &limit, NULL, 0);
}

void weft_wake(atomic_uint *word) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

unsigned weft_edition(struct weft_news *news) {
  return atomic_load(&news->word) & ~SOMEONE_ASLEEP;
}

void weft_await_news(struct weft_news *news, unsigned edition) {
  const long long deadline = weft_spin_deadline();
  while (weft_edition(news) == edition) {
    if (weft_spin(deadline))
      continue;
    atomic_fetch_or(&news->word, SOMEONE_ASLEEP);
    weft_sleep_while(&news->word, edition | SOMEONE_ASLEEP);
  }
}

void weft_announce(struct weft_news *news) {
  if (!(atomic_fetch_add(&news->word, NEXT_EDITION) & SOMEONE_ASLEEP))
    return;
  atomic_fetch_and(&news->word, ~SOMEONE_ASLEEP);
  weft_wake(&news->word);
}
