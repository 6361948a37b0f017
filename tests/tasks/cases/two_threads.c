/* One region, with scratch memory and reductions, is entered by two threads at once. */
#include "tests/tasks/support.h"

#include <pthread.h>

struct job {
  int in[SIZE], out[SIZE], bins[16];
  long total;
};

static _Thread_local int offset;
static pthread_barrier_t start;

#pragma weft tasks
static void step(struct job *job) {
  int scratch[SIZE];
  for (int i = 0; i < SIZE; i++) /* split */
    scratch[i] = job->in[i] * 3 + offset;
  for (int i = 0; i < SIZE; i++) /* split */
    job->out[i] = scratch[SIZE - 1 - i] % 1000;
  for (int i = 0; i < SIZE; i++) /* split */
    scratch[i] = job->in[i] ^ i;
  for (int i = 0; i < SIZE; i++) /* split */
    job->bins[scratch[SIZE - 1 - i] & 15]++;
  for (int i = 0; i < SIZE; i++) { /* split */
    job->total += job->out[i];
    job->in[i] = job->out[i] + 1;
  }
}

static void *work(void *argument) {
  struct job *job = argument;
  offset = job->in[0];
  pthread_barrier_wait(&start);
  for (int round = 0; round < 200; round++)
    step(job);
  return NULL;
}

int main(void) {
  static struct job jobs[2];
  pthread_t other;
  fill_ints(jobs[0].in, SIZE, 1);
  fill_ints(jobs[1].in, SIZE, 2);
  if (pthread_barrier_init(&start, NULL, 2) || pthread_create(&other, NULL, work, &jobs[1]))
    return 1;
  work(&jobs[0]);
  pthread_join(other, NULL);
  SHOW(jobs[0]);
  SHOW(jobs[1]);
}
