/* Laps are timed by the wall clock. Now and then the thread's own is read beside it, as an anchor:
 * what the two have drifted apart since is time without a core. */
#include "runtime/profile/stopwatch.h"

#include "runtime/threads/wait.h"

#include <sys/resource.h>
#include <time.h>

enum { ANCHOR_LIFE = 1000000, CLOCK_TRIALS = 16 };

struct anchor {
  long long wall, running;
  long sleeps, preemptions;
};

static _Thread_local struct anchor anchor;
static _Thread_local long long clock_cost;

static long long read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

long long weft_coarse_nanoseconds(void) {
  return read_clock(CLOCK_MONOTONIC_COARSE);
}

static long long measure_clock(void) {
  const long long start = weft_nanoseconds();
  long long least = ANCHOR_LIFE;
  for (long long trial = 0, last = start, now; trial < CLOCK_TRIALS; trial++, last = now)
    if ((now = weft_nanoseconds()) - last < least)
      least = now - last;
  return least;
}

static void drop_anchor(bool may_block) {
  struct rusage usage = {0};
  if (may_block)
    getrusage(RUSAGE_THREAD, &usage);
  if (!anchor.wall)
    clock_cost = measure_clock();
  anchor = (struct anchor){.running = read_clock(CLOCK_THREAD_CPUTIME_ID),
                           .sleeps = usage.ru_nvcsw,
                           .preemptions = usage.ru_nivcsw};
  anchor.wall = weft_nanoseconds();
}

long long weft_start_lap(bool is_long, bool may_block) {
  const long long now = weft_nanoseconds();
  if (!is_long && anchor.wall && now - anchor.wall < ANCHOR_LIFE)
    return now;
  drop_anchor(may_block);
  return anchor.wall;
}

struct weft_lap weft_end_lap(long long start, bool may_block) {
  const long long length = weft_nanoseconds() - start - clock_cost;
  if (length < WEFT_LONG_LAP)
    return (struct weft_lap){length > 0 ? length : 0, 0};
  const struct anchor old = anchor;
  drop_anchor(may_block);
  const long long lost = anchor.wall - old.wall - (anchor.running - old.running);
  if (lost < length / 32)
    return (struct weft_lap){length, 0};
  if (start - old.wall > length / 8) /* the loss may be from before the lap */
    return (struct weft_lap){-1, 0};
  const long sleeps = anchor.sleeps - old.sleeps,
             preemptions = anchor.preemptions - old.preemptions;
  return (struct weft_lap){length > lost ? length - lost : 0,
                           sleeps ? lost / (sleeps + preemptions) * sleeps : 0};
}
