/* The work that ranks.c and ranks_peer.c both do. */
#ifndef TESTS_BENCH_RANKS_H
#define TESTS_BENCH_RANKS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 100000 };

/* Jobs, unless it has a size. */
struct workload {
  long count;
  size_t size;
};

static struct workload read_workload(int argc, char **argv) {
  return (struct workload){argc > 1 ? strtol(argv[1], NULL, 10) : 1,
                           argc > 2 ? strtoul(argv[2], NULL, 10) : 0};
}

__attribute__((noinline)) static uint64_t do_job(long job) {
  uint64_t state = (uint64_t)job;
  for (int round = 0; round < ROUNDS; round++)
    state = (state ^ state >> 29) * 0x9e3779b97f4a7c15 + 1;
  return state;
}

/* With FRESH each item is written whole, as a real producer's is. Otherwise most of it stays in the
 * reader's cache from one item to the next. */
static void stamp_item(unsigned char *item, size_t size, long number) {
#ifdef FRESH
  memset(item, (int)number, size);
#endif
  item[0] = item[size - 1] = (unsigned char)number;
}

static uint64_t read_stamps(const unsigned char *item, size_t size) {
  return (uint64_t)item[0] + item[size / 2] + item[size - 1];
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void report(double start, uint64_t sum) {
  printf("%f %lu\n", seconds() - start, sum);
}

#endif
