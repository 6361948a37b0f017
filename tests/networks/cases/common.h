/* What the cases of networks share. */
#ifndef TESTS_NETWORKS_CASES_COMMON_H
#define TESTS_NETWORKS_CASES_COMMON_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

/* Each network is in a function of its own, which the test's main() calls. */
#define CASE(name)                                                                                 \
  void name(void);                                                                                 \
  void name(void)

static inline void put(weft_channel *out, int value) {
  weft_write(out, &value, sizeof value);
}

static inline bool get(weft_channel *in, int *value) {
  return weft_read(in, value, sizeof *value);
}

/* The same number, but only a run knows it. */
static inline int at_run_time(int number) {
  const char *const setting = getenv("NETWORK_NUMBER");
  return setting ? (int)strtol(setting, NULL, 10) : number;
}

#pragma weft process
static inline void count_to(weft_channel *out, int limit) {
  for (int i = 1; i <= limit; i++)
    put(out, i);
}

#pragma weft process
static inline void print_sum(weft_channel *in) {
  long sum = 0;
  for (int value; get(in, &value);)
    sum += value;
  printf("%ld\n", sum);
}

#endif
