/* Each program here runs its network as often as its first argument says, and prints the median
 * time as HMAX does. */
#ifndef TESTS_BENCH_PREDICTIONS_RUNS_H
#define TESTS_BENCH_PREDICTIONS_RUNS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { RUN_LIMIT = 1000, BLOCK_SIZE = 32 };

static inline void stir(uint64_t *block, long rounds) {
  uint64_t state = block[0];
  for (long round = 0; round < rounds; round++)
    state = (state ^ state >> 29) * 0xBF58476D1CE4E5B9 + 1;
  for (int index = 0; index < BLOCK_SIZE; index++)
    block[index] += state;
}

static inline double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static inline int compare_times(const void *first, const void *second) {
  return (*(const double *)first > *(const double *)second) -
         (*(const double *)first < *(const double *)second);
}

static inline int time_runs(const char *count_text, uint64_t (*run)(void)) {
  static double times[RUN_LIMIT];
  const long count = count_text ? strtol(count_text, NULL, 10) : 1;
  uint64_t sum = 0;
  if (count < 1 || count > RUN_LIMIT)
    return 2;
  for (long index = 0; index < count; index++) {
    const double start = milliseconds();
    sum = run();
    times[index] = milliseconds() - start;
  }
  qsort(times, count, sizeof *times, compare_times);
  printf("%lu\n", sum);
  fprintf(stderr, "%.4f ms a run\n", times[count / 2]);
  return 0;
}

#endif
