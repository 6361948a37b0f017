/* Laps are timed by the wall clock. Now and then the thread's own is read beside it, as an anchor:
 * what the two have drifted apart since is time without a core. */
#include "runtime/profile/stopwatch.h"

#include "runtime/threads/wait.h"

#include <sys/resource.h>

enum {
  ANCHOR_LIFE = 1000000, /* nanoseconds */
  SLIGHT_LOSS = 32,      /* less than one part in so many of a lap is noise */
  LONG_LEAD = 8,         /* more than one part in so many may hold the loss */
  CLOCK_TRIALS = 3,
  CLOCK_READINGS = 16,
};

struct anchor {
  long long wall, running;
  long sleeps, preemptions;
};

static _Thread_local struct anchor anchor;
static _Thread_local long long clock_cost;

/* The clock may tick in steps as long as it takes to read, so this is a mean. */
static long long measure_clock(void) {
  long long least = ANCHOR_LIFE;
  for (int trial = 0; trial < CLOCK_TRIALS; trial++) {
    const long long start = weft_nanoseconds();
    long long end = start;
    for (int reading = 0; reading < CLOCK_READINGS; reading++)
      end = weft_nanoseconds();
    least = end - start < least ? end - start : least;
  }
  return least / CLOCK_READINGS;
}

static void drop_anchor(bool may_block) {
  struct rusage usage = {0};
  if (may_block)
    getrusage(RUSAGE_THREAD, &usage);
  if (!anchor.wall)
    clock_cost = measure_clock();
  anchor = (struct anchor){.running = weft_thread_nanoseconds(),
                           .sleeps = usage.ru_nvcsw,
                           .preemptions = usage.ru_nivcsw};
  anchor.wall = weft_nanoseconds();
}

void weft_start_lap(long long *start, bool is_long, bool may_block) {
  *start = weft_nanoseconds();
  if (is_long || !anchor.wall || *start - anchor.wall >= ANCHOR_LIFE) {
    drop_anchor(may_block);
    *start = anchor.wall;
  }
}

struct weft_lap weft_end_lap(long long start, bool may_block) {
  const long long end = weft_nanoseconds(), length = end - start - clock_cost;
  if (length < WEFT_LONG_LAP)
    return (struct weft_lap){length > 0 ? length : 0, 0, end};
  const struct anchor old = anchor;
  drop_anchor(may_block);
  const long long lost = anchor.wall - old.wall - (anchor.running - old.running);
  if (lost < length / SLIGHT_LOSS)
    return (struct weft_lap){length, 0, end};
  const long long lead = start > old.wall ? start - old.wall : 0; /* from anchor to lap */
  if (lead > length / LONG_LEAD && length < ANCHOR_LIFE)
    return (struct weft_lap){-1, 0, end};
  const long sleeps = anchor.sleeps - old.sleeps,
             preemptions = anchor.preemptions - old.preemptions;
  return (struct weft_lap){
      length > lost ? length - lost : 0,
      sleeps && lost > lead ? (lost - lead) / (sleeps + preemptions) * sleeps : 0, end};
}
