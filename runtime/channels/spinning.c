#include "runtime/channels/spinning.h"

#include "runtime/threads/count.h"

#include <stdatomic.h>

enum { FULL_SPIN = 100000, LONGEST_BACKOFF = 64 };

static atomic_int awake;

void weft_count_awake(int change) {
  atomic_fetch_add_explicit(&awake, change, memory_order_relaxed);
}

bool weft_may_spin(void) {
  return atomic_load_explicit(&awake, memory_order_relaxed) <= weft_thread_count()->cores;
}

/* Two threads that both spin briefly keep finding each other asleep, so each tries a full spin now
 * and then. */
long long weft_spin_allowance(unsigned vain_spins) {
  const bool is_full = (vain_spins & (vain_spins - 1)) == 0 || vain_spins % LONGEST_BACKOFF == 0;
  return is_full ? FULL_SPIN : WEFT_BRIEF_SPIN;
}
