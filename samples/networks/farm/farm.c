/* Figure 4 of Nouri and others, "A Model-based Approach for Rapid Prototyping of Parallel
 * Applications on Manycore": Config tells three workers how many steps each job has, Splitter deals
 * out the job's blocks, and Joiner collects the results. */
#include <stdint.h>
#include <stdio.h>
#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

/* In bytes. */
#ifndef SETTINGS_CAPACITY
#define SETTINGS_CAPACITY 16
#endif
#ifndef DATA_CAPACITY
#define DATA_CAPACITY 256
#endif

enum { WORKERS = 3, BLOCK = 16, JOBS = 4 };

struct job {
  int steps, rounds;
};

static const struct job jobs[JOBS] = {{5, 100}, {1, 3000}, {12, 10}, {7, 500}};

#pragma weft process
static void config(weft_channel *workers[], int count) {
  for (int job = 0; job < JOBS; job++)
    for (int worker = 0; worker < count; worker++)
      weft_write(workers[worker], &jobs[job], sizeof jobs[job]);
}

#pragma weft process
static void splitter(weft_channel *workers[], int count) {
  uint32_t next = 1;
  for (int job = 0; job < JOBS; job++)
    for (int step = 0; step < jobs[job].steps; step++)
      for (int worker = 0; worker < count; worker++) {
        uint32_t block[BLOCK];
        for (int i = 0; i < BLOCK; i++)
          block[i] = next++;
        weft_write(workers[worker], block, sizeof block);
      }
}

static void compute(uint32_t *block, int rounds) {
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < BLOCK; i++)
      block[i] = (block[i] ^ block[(i + 1) % BLOCK] >> 7) * 2654435761U + 1;
}

#pragma weft process
static void worker(weft_channel *settings, weft_channel *in, weft_channel *out) {
  struct job job;
  while (weft_read(settings, &job, sizeof job))
    for (int step = 0; step < job.steps; step++) {
      uint32_t block[BLOCK];
      weft_read(in, block, sizeof block);
      compute(block, job.rounds);
      weft_write(out, block, sizeof block);
    }
}

#pragma weft process
static void joiner(weft_channel *workers[], int count) {
  uint32_t block[BLOCK];
  for (int number = 0; weft_read(workers[number % count], block, sizeof block); number++) {
    uint32_t sum = 0;
    for (int i = 0; i < BLOCK; i++)
      sum += block[i];
    printf("block %d: %08x\n", number, sum);
  }
}

int main(void) {
#pragma weft network
  {
    weft_channel *settings[WORKERS], *inputs[WORKERS], *results[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
      settings[i] = weft_open("settings", SETTINGS_CAPACITY);
      inputs[i] = weft_open("input", DATA_CAPACITY);
      results[i] = weft_open("result", DATA_CAPACITY);
    }
    config(settings, WORKERS);
    splitter(inputs, WORKERS);
    for (int i = 0; i < WORKERS; i++)
      worker(settings[i], inputs[i], results[i]);
    joiner(results, WORKERS);
  }
  return 0;
}
