#include "runtime/threads/pinning.h"

#include <sched.h>
#include <weft/switches.h>

static bool wanted;
static cpu_set_t allowed;
static int callers_core;

static void read_pinning_switch(void) {
  wanted = weft_is_switch_on("WEFT_PIN") && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  callers_core = sched_getcpu();
}

bool weft_wants_pinning(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_pinning_switch);
  return wanted;
}

/* The caller's core comes last, so it stays the caller's unless threads outnumber cores. */
static cpu_set_t cores_of(size_t number) {
  for (int step = 1; step <= CPU_SETSIZE; step++) {
    const int core = (callers_core + step) % CPU_SETSIZE;
    if (CPU_ISSET(core, &allowed) && number-- == 0) {
      cpu_set_t one;
      CPU_ZERO(&one);
      CPU_SET(core, &one);
      return one;
    }
  }
  return allowed;
}

void weft_pin_worker(pthread_t thread, size_t number) {
  const cpu_set_t cores = cores_of(number);
  pthread_setaffinity_np(thread, sizeof cores, &cores);
}
