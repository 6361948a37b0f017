/* A dealer, some workers and a collector. Every fourth job is three times as long. */
#include "runs.h"

#include <weft/network.h>

#ifndef WORKERS
#define WORKERS 3
#endif
#ifndef JOBS
#define JOBS 1200
#endif
#ifndef ROUNDS
#define ROUNDS 8000
#endif
#ifndef DEPTH
#define DEPTH 8
#endif

#pragma weft process
static void dealer(weft_channel *jobs[]) {
  for (int job = 0; job < JOBS; job++) {
    uint64_t block[BLOCK_SIZE] = {job, job % 4 ? ROUNDS : 3 * ROUNDS};
    weft_write(jobs[job % WORKERS], block, sizeof block);
  }
}

#pragma weft process
static void worker(weft_channel *jobs, weft_channel *results) {
  for (uint64_t block[BLOCK_SIZE]; weft_read(jobs, block, sizeof block);) {
    stir(block, (long)block[1]);
    weft_write(results, block, sizeof block);
  }
}

#pragma weft process
static void collector(weft_channel *results[], uint64_t *sum) {
  uint64_t block[BLOCK_SIZE];
  for (int job = 0; weft_read(results[job % WORKERS], block, sizeof block); job++) {
    stir(block, ROUNDS / 16);
    *sum += block[job % BLOCK_SIZE];
  }
}

static uint64_t run(void) {
  uint64_t sum = 0;
#pragma weft network
  {
    weft_channel *jobs[WORKERS], *results[WORKERS];
    for (int index = 0; index < WORKERS; index++) {
      jobs[index] = weft_open("jobs", DEPTH * sizeof(uint64_t[BLOCK_SIZE]));
      results[index] = weft_open("results", DEPTH * sizeof(uint64_t[BLOCK_SIZE]));
    }
    dealer(jobs);
    for (int index = 0; index < WORKERS; index++)
      worker(jobs[index], results[index]);
    collector(results, &sum);
  }
  return sum;
}

int main(int argc, char **argv) {
  return time_runs(argc > 1 ? argv[1] : NULL, run);
}
