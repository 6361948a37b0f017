#include "runtime/threads/count.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/switches.h>

static struct weft_thread_count count;

static long allowed_cores(void) {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) == 0)
    return CPU_COUNT(&set);
  return sysconf(_SC_NPROCESSORS_ONLN);
}

/* A container's share of processor time, in cores rounded up; 0 if it has no limit. */
static long quota_in_cores(void) {
  FILE *const file = fopen("/sys/fs/cgroup/cpu.max", "re");
  if (!file)
    return 0;
  char text[64];
  char *rest = fgets(text, sizeof text, file);
  fclose(file);
  if (!rest)
    return 0;
  const long quota = strtol(text, &rest, 10);
  const long period = strtol(rest, NULL, 10);
  return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

static int usable_cores(void) {
  const long allowed = allowed_cores();
  const long quota = quota_in_cores();
  const long cores = quota > 0 && quota < allowed ? quota : allowed;
  if (cores < 1)
    return 1;
  return cores < WEFT_THREAD_LIMIT ? (int)cores : WEFT_THREAD_LIMIT;
}

static void decide(void) {
  count.threads = count.cores = usable_cores();
  const char *const setting = weft_setting("WEFT_THREADS");
  if (!setting)
    return;
  char *end;
  const long threads = strtol(setting, &end, 10);
  count.requested = !*end && threads >= 1 && threads <= WEFT_THREAD_LIMIT;
  if (count.requested)
    count.threads = (int)threads;
  else
    fprintf(stderr, "weft: warning: WEFT_THREADS=%s is not a number from 1 to %d; using %d\n",
            setting, WEFT_THREAD_LIMIT, count.threads);
}

const struct weft_thread_count *weft_thread_count(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, decide);
  return &count;
}
