/* Networks for ranks.py. `ranks JOBS` and `ranks COUNT SIZE` print seconds and a sum. */
#include "tests/bench/ranks.h"

#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

enum { WORKERS = 8, JOBS_AHEAD = 16, ITEMS_AHEAD = 4 };

#pragma weft process
static void deal(weft_channel *workers[], long jobs) {
  for (long job = 0; job < jobs; job++)
    weft_write(workers[job % WORKERS], &job, sizeof job);
}

#pragma weft process
static void work(weft_channel *in, weft_channel *out) {
  for (long job; weft_read(in, &job, sizeof job);) {
    const uint64_t result = do_job(job);
    weft_write(out, &result, sizeof result);
  }
}

#pragma weft process
static void gather(weft_channel *workers[], uint64_t *sum) {
  uint64_t result;
  for (long job = 0; weft_read(workers[job % WORKERS], &result, sizeof result); job++)
    *sum += result;
}

static uint64_t farm(long jobs) {
  uint64_t sum = 0;
#pragma weft network
  {
    weft_channel *in[WORKERS], *out[WORKERS];
    for (int worker = 0; worker < WORKERS; worker++) {
      in[worker] = weft_open("jobs", JOBS_AHEAD * sizeof(long));
      out[worker] = weft_open("results", JOBS_AHEAD * sizeof(uint64_t));
      work(in[worker], out[worker]);
    }
    deal(in, jobs);
    gather(out, &sum);
  }
  return sum;
}

#pragma weft process
static void produce(weft_channel *out, long count, size_t size) {
  unsigned char *const item = calloc(size, 1);
  for (long number = 0; number < count; number++) {
    stamp_item(item, size, number);
    weft_write(out, item, size);
  }
  free(item);
}

#pragma weft process
static void consume(weft_channel *in, size_t size, uint64_t *sum) {
  unsigned char *const item = calloc(size, 1);
  while (weft_read(in, item, size))
    *sum += read_stamps(item, size);
  free(item);
}

static uint64_t items(long count, size_t size) {
  uint64_t sum = 0;
#pragma weft network
  {
    weft_channel *link = weft_open("items", ITEMS_AHEAD * size);
    produce(link, count, size);
    consume(link, size, &sum);
  }
  return sum;
}

int main(int argc, char **argv) {
  const struct workload workload = read_workload(argc, argv);
  const double start = seconds();
  const uint64_t sum = workload.size ? items(workload.count, workload.size) : farm(workload.count);
  report(start, sum);
  return 0;
}
