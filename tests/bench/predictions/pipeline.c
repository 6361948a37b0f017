/* Three stages, of which the second may be replicated. */
#include "runs.h"

#ifndef ITEMS
#define ITEMS 500
#endif
#ifndef FIRST
#define FIRST 6000
#endif
#ifndef SECOND
#define SECOND 20000
#endif
#ifndef REPLICAS
#define REPLICAS 1
#endif

static uint64_t run(void) {
  uint64_t block[BLOCK_SIZE], sum = 0;
#pragma weft pipeline
  for (long item = 0; item < ITEMS; item++) {
    for (int index = 0; index < BLOCK_SIZE; index++)
      block[index] = (uint64_t)(item + index);
    stir(block, FIRST);
#pragma weft stage replicate(REPLICAS)
    stir(block, SECOND);
#pragma weft stage
    stir(block, 4000);
    sum += block[item % BLOCK_SIZE];
  }
  return sum;
}

int main(int argc, char **argv) {
  return time_runs(argc > 1 ? argv[1] : NULL, run);
}
