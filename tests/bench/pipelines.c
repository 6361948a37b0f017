/* pipelines WORKLOAD ITEMS ROUNDS prints the seconds that it took, and a sum of its results. Each
 * item takes two equal halves of work, of so many rounds. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { BLOCK_SIZE = 64 };

static long item_count, round_count;

__attribute__((noinline)) static void stir(uint64_t *block) {
  uint64_t state = block[0];
  for (long round = 0; round < round_count; round++)
    state = (state ^ state >> 29) * 0xBF58476D1CE4E5B9 + 1;
  for (int index = 0; index < BLOCK_SIZE; index++)
    block[index] += state;
}

static void start(uint64_t *block, long item) {
  for (int index = 0; index < BLOCK_SIZE; index++)
    block[index] = (uint64_t)(item + index);
}

struct share {
  long first, end;
  uint64_t sum;
};

static void *work_alone(void *argument) {
  struct share *share = argument;
  uint64_t block[BLOCK_SIZE], sum = 0;
  for (long item = share->first; item < share->end; item++) {
    start(block, item);
    stir(block);
    stir(block);
    sum += block[item % BLOCK_SIZE];
  }
  share->sum = sum;
  return NULL;
}

static uint64_t serial(void) {
  struct share all = {0, item_count, 0};
  work_alone(&all);
  return all.sum;
}

static uint64_t threads(void) {
  struct share own = {0, item_count / 2, 0}, other = {item_count / 2, item_count, 0};
  pthread_t thread;
  if (pthread_create(&thread, NULL, work_alone, &other) != 0)
    abort();
  work_alone(&own);
  pthread_join(thread, NULL);
  return own.sum + other.sum;
}

static uint64_t balanced(void) {
  uint64_t block[BLOCK_SIZE], sum = 0;
#pragma weft pipeline
  for (long item = 0; item < item_count; item++) {
    start(block, item);
    stir(block);
#pragma weft stage
    stir(block);
    sum += block[item % BLOCK_SIZE];
  }
  return sum;
}

static uint64_t replicated(void) {
  uint64_t block[BLOCK_SIZE], sum = 0;
#pragma weft pipeline
  for (long item = 0; item < item_count; item++) {
    start(block, item);
#pragma weft stage replicate(2)
    stir(block);
    stir(block);
#pragma weft stage
    sum += block[item % BLOCK_SIZE];
  }
  return sum;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  item_count = strtol(argv[2], NULL, 10);
  round_count = strtol(argv[3], NULL, 10);
  const double before = seconds();
  const uint64_t sum = !strcmp(argv[1], "serial")     ? serial()
                       : !strcmp(argv[1], "threads")  ? threads()
                       : !strcmp(argv[1], "balanced") ? balanced()
                                                      : replicated();
  printf("%.9f %lu\n", seconds() - before, sum);
  return 0;
}
