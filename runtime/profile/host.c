/* The probes are run in several passes, and the median of each cost is kept. */
#include "runtime/profile/host.h"

#include "runtime/profile/json.h"
#include "runtime/profile/probes.h"
#include "runtime/threads/wait.h"

#include <math.h>
#include <pthread.h>

enum { PASS_LIMIT = 15, SHARE_OF_TIME = 200 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double passes[WEFT_HOST_COSTS][PASS_LIMIT]; /* in nanoseconds */
static int pass_count, counts[WEFT_HOST_COSTS];
static long long earned, spent;

static void make_pass(void) {
  const long long start = weft_nanoseconds();
  double costs[WEFT_HOST_COSTS];
  weft_measure_costs(costs);
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    if (!isnan(costs[cost]))
      passes[cost][counts[cost]++] = costs[cost];
  pass_count++;
  spent += weft_nanoseconds() - start;
}

void weft_probe_host(long long nanoseconds) {
  if (pthread_mutex_trylock(&lock))
    return;
  earned += nanoseconds / SHARE_OF_TIME;
  while (pass_count < PASS_LIMIT && spent <= earned)
    make_pass();
  pthread_mutex_unlock(&lock);
}

void weft_print_host_costs(FILE *file) {
  static const char *const words[] = {WEFT_HOST_COST_WORDS};
  bool is_open = false;
  pthread_mutex_lock(&lock);
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++) {
    if (!counts[cost])
      continue;
    fprintf(file, "%s\"%s\": ", is_open ? ", " : ",\n \"host\": {", words[cost]);
    weft_print_decimal(file, weft_lower_median(passes[cost], counts[cost]) / 1000);
    is_open = true;
  }
  fputs(is_open ? "}" : "", file);
  pthread_mutex_unlock(&lock);
}
