/* Times code on one thread, without the time in which that thread had no core. */
#ifndef WEFT_RUNTIME_PROFILE_STOPWATCH_H
#define WEFT_RUNTIME_PROFILE_STOPWATCH_H

#include <stdbool.h>

/* In nanoseconds. From this length on, code is worth the thread's own clock, which is slow. */
enum { WEFT_LONG_LAP = 10000 };

struct weft_lap {
  long long running; /* negative if it cannot be told */
  long long blocked; /* asleep of its own accord */
  long long end;
};

void weft_start_lap(long long *start, bool is_long, bool may_block);
struct weft_lap weft_end_lap(long long start, bool may_block);

#endif
