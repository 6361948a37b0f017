/* Networks inside processes and blocks, and on several threads. */
#include "tests/networks/channel_cases/cases.h"

#include <pthread.h>

/* Adds 2 to the power of `count` to each item. */
static void increment_inside(void *job) {
  const struct job *const my = job;
  if (my->count == 0) {
    increment(job);
    return;
  }
  NETWORK(inner);
  weft_channel *const middle = weft_open("middle", 8);
  ADD(increment_inside, PURE, .in = my->in, .out = middle, .count = my->count - 1);
  ADD(increment_inside, PURE, .in = middle, .out = my->out, .count = my->count - 1);
}

static void run_nested(long written, long read) {
  long sum = 0;
  {
    NETWORK(outer);
    weft_channel *const in = weft_open("in", 16), *const out = weft_open("out", 16);
    ADD(count_up, PURE, .out = in, .count = written);
    ADD(increment_inside, PURE, .in = in, .out = out, .count = 2);
    ADD(add_up, 0, .in = out, .count = read, .data = &sum);
  }
  CHECK(sum == 1225 + 50 * 4);
}

CASE(nested) {
  run_nested(50, ENDLESS);
}

CASE(nested_and_endless) {
  run_nested(ENDLESS, 50);
}

/* The outer end goes back and forth between this process and its children. */
static void write_in_rounds(void *job) {
  const struct job *const my = job;
  for (int round = 0; round < 10; round++) {
    put(my->out, 100);
    NETWORK(inner);
    weft_channel *const own = weft_open("own", 8);
    ADD(count_up, 0, .out = own, .count = 3);
    for (long value = 0; value < 3; value++)
      CHECK(get(own) == value);
    put(my->out, 1000);
    ADD(count_up, 0, .out = my->out, .count = 4);
  }
}

CASE(nested_in_a_loop) {
  long sum = 0;
  {
    NETWORK(outer);
    weft_channel *const link = weft_open("link", 8);
    ADD(write_in_rounds, 0, .out = link);
    ADD(add_up, 0, .in = link, .count = ENDLESS, .data = &sum);
  }
  CHECK(sum == 11060);
}

CASE(nested_deadlock) {
  NETWORK(outer);
  weft_channel *const loop = weft_open("loop", 8);
  ADD(increment_inside, PURE, .in = loop, .out = loop, .count = 1);
}

CASE(inside_a_block) {
  NETWORK(first);
  weft_channel *const link = weft_open("link", 8);
  ADD(count_up, PURE, .out = link, .count = ENDLESS);
  CHECK(get(link) == 0);
  run_nested(50, ENDLESS);
  CHECK(get(link) == 1);
}

static void *run_on_thread(void *unused) {
  for (int round = 0; round < 2; round++)
    run_nested(ENDLESS, 50);
  return unused;
}

CASE(concurrent) {
  pthread_t threads[3];
  for (int index = 0; index < 3; index++)
    CHECK(pthread_create(&threads[index], NULL, run_on_thread, NULL) == 0);
  for (int index = 0; index < 3; index++)
    pthread_join(threads[index], NULL);
}
