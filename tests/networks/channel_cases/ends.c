/* Who holds an end and when it closes; stopping; deadlocks and other mistakes. */
#include "tests/networks/channel_cases/cases.h"

#include <sys/mman.h>
#include <unistd.h>

CASE(dropped_writes) {
  long sum = 0;
  {
    NETWORK(network);
    weft_channel *const link = weft_open("link", 8);
    ADD(count_up, 0, .out = link, .count = 5000);
    ADD(add_up, 0, .in = link, .count = 3, .data = &sum);
    ADD(count_up, 0, .out = weft_open("no reader", 8), .count = 9);
    ADD(add_up, 0, .in = weft_open("no writer", 8), .count = ENDLESS, .data = &sum);
  }
  CHECK(sum == 3);
}

CASE(short_array) {
  const size_t page = (size_t)getpagesize();
  char *const pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages, page, PROT_READ | PROT_WRITE) == 0);
  weft_channel **const ports = (weft_channel **)(pages + page) - 3;
  long sum = 0;
  {
    NETWORK(network);
    weft_channel *const link = ports[2] = weft_open("link", 8);
    ports[0] = (weft_channel *)((char *)link + 128);
    ports[1] = (weft_channel *)&sum;
    weft_give_ports(ADD_BARE(count_up, 0, 0, .out = link, .count = 5), ports, 9999, WEFT_WRITE_END);
    weft_give_ports(ADD_BARE(add_up, 0, 0, .in = link, .count = ENDLESS, .data = &sum), &link, 40,
                    WEFT_READ_END);
  }
  CHECK(sum == 10);
}

CASE(strays) {
  long sums[2] = {0};
  {
    NETWORK(network);
    weft_channel *const used = weft_open("used", 8), *const unused = weft_open("unused", 8);
    ADD_BARE(count_up, 0, WEFT_WRITE_END, .out = used, .count = 5);
    ADD_BARE(add_up, 0, WEFT_READ_END, .in = used, .count = ENDLESS, .data = &sums[0]);
    ADD(add_up, 0, .in = unused, .count = ENDLESS, .data = &sums[1]);
  }
  CHECK(sums[0] == 10 && sums[1] == 0);
}

static void drain_then_answer(void *job) {
  const struct job *const my = job;
  for (long value; weft_read(my->in, &value, sizeof value);)
    continue;
  put(my->out, 1);
}

/* Two processes might write `doubtful`. One returns at once, and the other waits for its reader. */
static void add_doubt(bool is_used_late) {
  weft_channel *const doubtful = weft_open("doubtful", 8), *const answer = weft_open("answer", 8);
  weft_channel *const other = weft_open("other", 8);
  ADD(do_nothing, 0, .out = doubtful);
  ADD(drain_then_answer, 0, .in = doubtful, .out = answer);
  ADD(increment, 0, .in = answer, .out = is_used_late ? doubtful : other, .second_out = doubtful);
}

CASE(forsaken_end) {
  NETWORK(network);
  add_doubt(false);
}

CASE(forsaken_end_used_late) {
  NETWORK(network);
  add_doubt(true);
}

CASE(block_writes_and_reads) {
  NETWORK(network);
  weft_channel *const in = weft_open("in", 8), *const out = weft_open("out", 0);
  ADD(increment, PURE, .in = in, .out = out);
  for (long value = 0; value < 20; value++)
    put(in, value);
  for (long value = 0; value < 20; value++)
    CHECK(get(out) == value + 1);
  weft_channel *const late = weft_open("late", 8);
  put(late, 7);
  ADD(count_up, PURE, .out = late, .count = 2);
  CHECK(get(late) == 7);
  CHECK(get(late) == 0);
  CHECK(get(late) == 1);
  CHECK(!weft_read(late, &(char){0}, 1));
}

static void set_flag(void *job) {
  CHECK(!weft_is_building());
  *(bool *)((struct job *)job)->data = true;
}

CASE(block_runs_alone) {
  bool has_run = false;
  {
    NETWORK(network);
    ADD(set_flag, THREAD, .data = &has_run);
    usleep(2000);
    CHECK(weft_is_building() && !has_run);
  }
  CHECK(!weft_is_building() && has_run);
}

/* ---- Stopping ---- */

CASE(endless_chain) {
  enum { LENGTH = 10 };
  for (int is_vague = 0; is_vague < 2; is_vague++) {
    long sum = 0;
    {
      NETWORK(network);
      weft_channel *links[LENGTH + 1];
      for (int index = 0; index <= LENGTH; index++)
        links[index] = weft_open("link", 16);
      ADD(count_up, PURE, .out = links[0], .count = ENDLESS);
      for (int index = 0; index < LENGTH; index++)
        weft_give_ports(ADD(increment, PURE, .in = links[index], .out = links[index + 1]), links,
                        is_vague ? LENGTH + 1 : 0, WEFT_READ_END | WEFT_WRITE_END);
      ADD(add_up, 0, .in = links[LENGTH], .count = 4, .data = &sum);
    }
    CHECK(sum == 6 + 4 * LENGTH);
  }
}

static void tee(void *job) {
  const struct job *const my = job;
  for (long value; weft_read(my->in, &value, sizeof value);) {
    put(my->out, value);
    put(my->second_out, value);
  }
}

CASE(endless_cycle) {
  long sums[2] = {0};
  {
    NETWORK(network);
    weft_channel *const back = weft_open("back", 8), *const middle = weft_open("middle", 8);
    weft_channel *const forth = weft_open("forth", 8);
    weft_channel *const early = weft_open("early", 0), *const late = weft_open("late", 8);
    put(back, 0);
    ADD(tee, PURE, .in = back, .out = middle, .second_out = early);
    ADD(tee, PURE, .in = middle, .out = forth, .second_out = late);
    ADD(increment, PURE, .in = forth, .out = back);
    ADD(add_up, 0, .in = early, .count = 3, .data = &sums[0]);
    ADD(add_up, 0, .in = late, .count = 100, .data = &sums[1]);
  }
  CHECK(sums[0] == 3 && sums[1] == 4950);
}

/* ---- Mistakes ---- */

CASE(pure_deadlock) {
  NETWORK(network);
  weft_channel *const there = weft_open("link", 8), *const back = weft_open("link", 8);
  ADD(increment, PURE, .in = there, .out = back);
  weft_name_process(ADD(increment, PURE, .in = back, .out = there), "echo_3_4");
}

CASE(long_deadlock) {
  NETWORK(network);
  weft_channel *last = weft_open("link", 0);
  ADD(count_up, 0, .out = last, .count = ENDLESS);
  for (int index = 0; index < 29; index++) {
    weft_channel *const next = weft_open("link", 0);
    ADD(increment, 0, .in = last, .out = next);
    last = next;
  }
  weft_channel *const loop = weft_open("loop", 8);
  ADD(tee, 0, .in = loop, .out = loop, .second_in = last);
}

CASE(block_deadlock) {
  NETWORK(network);
  put(weft_open("tokens", 7), 1);
}

CASE(two_writers) {
  NETWORK(network);
  weft_channel *const link = weft_open("link", 64);
  ADD(count_up, 0, .out = link, .count = 2);
  ADD(count_up, 0, .out = link, .count = 2);
}

CASE(two_readers) {
  NETWORK(network);
  weft_channel *const link = weft_open("link", 64);
  ADD(increment, 0, .in = link);
  ADD(tee, 0, .in = link);
}

CASE(null_channel) {
  NETWORK(network);
  ADD(count_up, 0, .count = 1);
}

CASE(wild_channel) {
  NETWORK(network);
  ADD(increment, 0, .in = (weft_channel *)"not a channel");
}

CASE(channel_from_outside) {
  weft_channel *const outside = weft_open("outside", 8);
  NETWORK(network);
  ADD(increment, 0, .in = outside);
}

CASE(stale_channel) {
  weft_channel *stale;
  {
    NETWORK(network);
    stale = weft_open("link", 64);
    put(stale, 1);
  }
  put(stale, 2);
}
