/* What `weft check` proves, refutes and leaves open. */
#include "tests/networks/cases/common.h"

#include <getopt.h>
#include <semaphore.h>

#pragma weft process
static void fork_stream(weft_channel *in, weft_channel *left, weft_channel *right) {
  for (int value; get(in, &value);) {
    put(left, value);
    put(right, value);
  }
}

/* Takes `ratio` from the left for each from the right, which it needs first. */
#pragma weft process
static void join_streams(weft_channel *left, weft_channel *right, weft_channel *out, int ratio) {
  for (int sum, value; get(right, &sum);) {
    for (int k = 0; k < ratio && get(left, &value); k++)
      sum += value;
    put(out, sum);
  }
}

#pragma weft process
static void every_fourth(weft_channel *in, weft_channel *out) {
  int value;
  for (long i = 0; get(in, &value); i++)
    if (i % 4 == 3)
      put(out, value);
}

#pragma weft process
static void only_odd(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value);)
    if (value % 2)
      put(out, value);
}

static void diamond(int count, size_t capacity) {
  weft_channel *in = weft_open("in", 4), *direct = weft_open("direct", capacity);
  weft_channel *all = weft_open("all", 4), *some = weft_open("some", 4), *out = weft_open("out", 4);
  count_to(in, count);
  fork_stream(in, direct, all);
  every_fourth(all, some);
  join_streams(direct, some, out, 4);
  print_sum(out);
}

/* The proof holds for every length, though the decimator's count has no bound.
 * verdict: proved
 * smallest: in=1 direct=16 all=1 some=1 out=1
 * prints: 6350 */
CASE(decimator_of_any_length) {
#pragma weft network
  {
    diamond(at_run_time(100), 16);
  }
}

/* verdict: deadlock
 * because: once this has gone on 4 times
 * smallest: in=1 direct=16 all=1 some=1 out=1
 * stops: direct */
CASE(one_byte_short) {
#pragma weft network
  {
    diamond(at_run_time(100), 15);
  }
}

/* verdict: proved
 * prints: 0 */
CASE(too_short_a_stream_to_deadlock) {
#pragma weft network
  {
    diamond(3, 12);
  }
}

/* verdict: proved
 * smallest: in=1 direct=16 all=1 some=1 out=1 */
CASE(very_long_stream) {
#pragma weft network
  {
    diamond(2000000000, 64);
  }
}

/* verdict: proved
 * prints: 6350 */
CASE(growing_channel) {
#pragma weft network
  {
    diamond(at_run_time(100), 0);
  }
}

/* verdict: unknown
 * because: a capacity that only a run knows
 * prints: 6350 */
CASE(capacity_at_run_time) {
#pragma weft network
  {
    diamond(100, (size_t)at_run_time(16));
  }
}

#pragma weft process
static void noise(weft_channel *out) {
  for (int i = 0; i < 9; i++)
    put(out, at_run_time(i));
}

/* verdict: unknown
 * because: verdicts.c:36: this depends on */
CASE(rate_depends_on_data) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *direct = weft_open("direct", 8);
    weft_channel *all = weft_open("all", 4), *some = weft_open("some", 4);
    weft_channel *out = weft_open("out", 4);
    noise(in);
    fork_stream(in, direct, all);
    only_odd(all, some);
    join_streams(direct, some, out, 2);
    print_sum(out);
  }
}

/* The same filter is proved where the values are known.
 * verdict: proved
 * prints: 80 */
CASE(data_is_known) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *direct = weft_open("direct", 8);
    weft_channel *all = weft_open("all", 4), *some = weft_open("some", 4);
    weft_channel *out = weft_open("out", 4);
    count_to(in, 10);
    fork_stream(in, direct, all);
    only_odd(all, some);
    join_streams(direct, some, out, 2);
    print_sum(out);
  }
}

/* verdict: proved
 * prints: 16 */
CASE(a_chain_needs_no_rates) {
#pragma weft network
  {
    weft_channel *all = weft_open("all", 1), *some = weft_open("some", 1);
    noise(all);
    only_odd(all, some);
    print_sum(some);
  }
}

#pragma weft process
static void in_chunks(weft_channel *out, int chunks, size_t length) {
  static const int values[] = {1, 2, 3, 4};
  for (int chunk = 0; chunk < chunks; chunk++)
    weft_write(out, values, length * sizeof *values);
}

/* verdict: proved
 * prints: 28 */
CASE(input_of_any_sizes) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *direct = weft_open("direct", 16);
    weft_channel *all = weft_open("all", 4), *some = weft_open("some", 4);
    weft_channel *out = weft_open("out", 4);
    in_chunks(in, at_run_time(2), (size_t)at_run_time(4));
    fork_stream(in, direct, all);
    every_fourth(all, some);
    join_streams(direct, some, out, 4);
    print_sum(out);
  }
}

#pragma weft process
static void slip_once(weft_channel *first, weft_channel *second) {
  for (long i = 0;; i++) {
    if (i != 3000000000)
      put(second, 0);
    put(first, 0);
  }
}

/* Billions of steps without a deadlock prove nothing.
 * verdict: unknown
 * because: a count that grows large */
CASE(beyond_any_search) {
#pragma weft network
  {
    weft_channel *first = weft_open("first", 3), *second = weft_open("second", 4);
    weft_channel *out = weft_open("out", 4);
    slip_once(first, second);
    join_streams(first, second, out, 1);
    print_sum(out);
  }
}

#pragma weft process
static void relay(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value) && value < 50;)
    put(out, value + 1);
}

/* verdict: deadlock
 * stops: there */
CASE(each_waits_for_the_other) {
#pragma weft network
  {
    weft_channel *there = weft_open("there", 64), *back = weft_open("back", 64);
    relay(back, there);
    relay(there, back);
  }
}

/* verdict: proved
 * smallest: there=1 back=4
 * prints: done */
CASE(the_block_gives_the_first_token) {
#pragma weft network
  {
    weft_channel *there = weft_open("there", 64), *back = weft_open("back", 64);
    put(back, 0);
    relay(back, there);
    relay(there, back);
  }
  puts("done");
}

#pragma weft process
static void one_then_other(weft_channel *first, weft_channel *second, int count) {
  for (int i = 0; i < count; i++)
    put(first, i);
  for (int i = 0; i < count; i++)
    put(second, i);
}

/* No bounded search would come to this one.
 * verdict: deadlock
 * smallest: first=40000 second=1 out=1
 * stops: first */
CASE(late_deadlock) {
#pragma weft network
  {
    weft_channel *first = weft_open("first", 39999), *second = weft_open("second", 4);
    weft_channel *out = weft_open("out", 4);
    one_then_other(first, second, 10000);
    join_streams(first, second, out, 1);
    print_sum(out);
  }
}

/* verdict: unknown
 * because: 'getenv()'
 * prints: 20 */
CASE(deadlock_for_some_counts) {
#pragma weft network
  {
    weft_channel *first = weft_open("first", 64), *second = weft_open("second", 4);
    weft_channel *out = weft_open("out", 4);
    one_then_other(first, second, at_run_time(5));
    join_streams(first, second, out, 1);
    print_sum(out);
  }
}

#pragma weft process
static void announce(weft_channel *sizes, weft_channel *data) {
  static const int counts[] = {2, 5, 0, 3};
  for (int job = 0; job < 4; job++) {
    for (int i = 0; i < counts[job]; i++)
      put(data, at_run_time(i));
    put(sizes, counts[job]);
  }
}

struct reader {
  enum { AWAITS_SIZE, TAKES_DATA } state;
  int left, sum;
  float window[100];
};

static bool fire(struct reader *reader, weft_channel *sizes, weft_channel *data) {
  int value;
  switch (reader->state) {
  case AWAITS_SIZE:
    if (!get(sizes, &reader->left))
      return false;
    break;
  default:
    get(data, &value);
    for (int i = 0; i < 100; i++)
      reader->window[i] += (float)value;
    reader->sum += value;
    reader->left--;
  }
  reader->state = reader->left ? TAKES_DATA : AWAITS_SIZE;
  return true;
}

#pragma weft process
static void follow_sizes(weft_channel *sizes, weft_channel *data) {
  struct reader *reader = calloc(1, sizeof *reader);
  while (fire(reader, sizes, data))
    continue;
  printf("%d\n", reader->sum);
  free(reader);
}

/* verdict: proved
 * smallest: sizes=1 data=20
 * prints: 14 */
CASE(counts_come_through_a_channel) {
#pragma weft network
  {
    weft_channel *sizes = weft_open("sizes", 1), *data = weft_open("data", 20);
    announce(sizes, data);
    follow_sizes(sizes, data);
  }
}

#pragma weft process
static void add_previous(weft_channel *in, weft_channel *back, weft_channel *out) {
  unsigned previous = 0, value = 1;
  do {
    weft_write(out, &value, sizeof value);
    previous += value;
    weft_write(back, &previous, sizeof previous);
    previous = value;
  } while (weft_read(in, &value, sizeof value));
}

#pragma weft process
static void print_tenth(weft_channel *in) {
  int value = 0;
  for (int i = 0; i < 10; i++)
    get(in, &value);
  printf("%d\n", value);
}

/* verdict: proved
 * smallest: loop=4 out=1
 * prints: 55 */
CASE(an_endless_loop_ends_with_its_reader) {
#pragma weft network
  {
    weft_channel *loop = weft_open("loop", 4), *out = weft_open("out", 4);
    add_previous(loop, loop, out);
    print_tenth(out);
  }
}

/* verdict: unknown
 * because: 'getenv()'
 * prints: 30 */
CASE(shape_at_run_time) {
  const int stages = at_run_time(5);
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    count_to(link, 4);
    for (int i = 0; i < stages; i++) {
      weft_channel *next = weft_open("link", 4);
      relay(link, next);
      link = next;
    }
    print_sum(link);
  }
}

#pragma weft process
static void talk(weft_channel *out) {
  put(out, 1);
  fputs("talked\n", stderr);
}

#pragma weft process
static void wait_first(weft_channel *first, weft_channel *second, weft_channel *out) {
  int value;
  get(first, &value);
  get(second, &value);
  put(out, value);
}

#pragma weft process
static void leave_unread(weft_channel *in, weft_channel *out, int count) {
  for (int i = 0; i < count; i++)
    put(out, 1);
  weft_read(in, &count, 0);
  fputs("left\n", stderr);
}

/* The circle holds the talker up only until its last reader has returned, and it is stopped.
 * verdict: proved
 * prints: 0 */
CASE(a_circle_that_is_stopped) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 1), *there = weft_open("there", 4);
    weft_channel *back = weft_open("back", 4), *unread = weft_open("unread", 4);
    weft_channel *out = weft_open("out", 4);
    talk(in);
    wait_first(back, in, there);
    fork_stream(there, back, unread);
    leave_unread(unread, out, 0);
    print_sum(out);
  }
}

#pragma weft process
static void feed_three(weft_channel *unread, weft_channel *items, weft_channel *done) {
  put(unread, 0);
  for (int i = 0; i < 9; i++)
    put(items, i);
  put(done, 0);
}

#pragma weft process
static void leave_at_once(weft_channel *in) {
  weft_read(in, &(int){0}, 0);
}

/* The feeder has lost a reader, but is not stopped: the printer needs it, through another.
 * verdict: deadlock
 * stops: items */
CASE(a_distant_feeder_is_not_stopped) {
#pragma weft network
  {
    weft_channel *unread = weft_open("unread", 4), *out = weft_open("out", 4);
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    feed_three(unread, items, done);
    leave_at_once(unread);
    wait_first(done, items, out);
    print_sum(out);
  }
}

/* ---- Counts that change under another name. One item fits; nine deadlock. ---- */

#pragma weft process
static void fill_then_tell(weft_channel *items, weft_channel *done, int count) {
  for (int i = 0; i < count; i++)
    put(items, i);
  put(done, 0);
}

#pragma weft process
static void await_then_drain(weft_channel *items, weft_channel *done) {
  int value;
  for (get(done, &value); get(items, &value);)
    continue;
}

#pragma weft process
static void fill_by_table(weft_channel *items, weft_channel *done, int choice) {
  int count = 1, other = 1, *const table[] = {&other, &count};
  *table[choice] = 9;
  fill_then_tell(items, done, count);
}

/* verdict: unknown */
CASE(set_through_a_choice) {
  int count = 1, other = 1, *const chosen = at_run_time(1) ? &count : &other;
  *chosen = 9;
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_then_tell(items, done, count);
    await_then_drain(items, done);
  }
}

/* verdict: unknown */
CASE(read_through_a_choice) {
  int count, other, *const chosen = at_run_time(1) ? &count : &other;
  *chosen = 1;
  count = 9;
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_then_tell(items, done, *chosen);
    await_then_drain(items, done);
  }
}

/* verdict: unknown */
CASE(set_through_a_table) {
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_by_table(items, done, at_run_time(1));
    await_then_drain(items, done);
  }
}

/* verdict: unknown */
CASE(set_by_the_library) {
  int count = 1;
  const struct option options[] = {{"many", 0, &count, 9}, {0}};
  getopt_long(2, (char *[]){(char[]){"program"}, (char[]){"--many"}, NULL}, "", options, NULL);
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_then_tell(items, done, count);
    await_then_drain(items, done);
  }
}

/* verdict: proved */
CASE(arguments_chosen_at_run_time) {
  const int mode = at_run_time(1), few = 2;
#pragma weft network
  {
    weft_channel *items = weft_open("items", few > 1 && few < 3 ? 8 : 4);
    weft_channel *done = weft_open("done", 4), *more = weft_open("more", 4);
    fill_then_tell(items, done, few == 1 || few == 2 ? few : 9);
    await_then_drain(items, done);
    count_to(more, mode % 2 ? 20 : mode > 0 && few > 0);
    print_sum(more);
  }
}

#pragma weft process
static void burst_late(weft_channel *items, weft_channel *done) {
  for (int round = 0; round < 1000; round++) {
    for (int i = 0; i < (round == 999 ? 7 : 5); i++)
      put(items, i);
    put(done, round == 999 ? 7 : 5);
  }
}

#pragma weft process
static void drain_bursts(weft_channel *items, weft_channel *done) {
  long sum = 0;
  for (int count, value; get(done, &count);)
    for (int i = 0; i < count && get(items, &value); i++)
      sum += value;
  printf("%ld\n", sum);
}

/* Trials that look only at the start would settle for 20 bytes.
 * verdict: proved
 * smallest: items=28 done=1
 * prints: 10011 */
CASE(the_largest_burst_comes_last) {
#pragma weft network
  {
    weft_channel *items = weft_open("items", 28), *done = weft_open("done", 4);
    burst_late(items, done);
    drain_bursts(items, done);
  }
}

#pragma weft process
static void deal_squares(weft_channel *outs[], int count) {
  for (int i = 0, odd = 1, square = 1; i < count; i++, odd += 2, square += odd)
    put(outs[i], square);
}

#pragma weft process
static void gather_squares(weft_channel *ins[], int count) {
  int sum = 0;
  for (int i = 0, values[4]; i < count; sum += values[i++])
    get(ins[i], &values[i]);
  printf("%d\n", sum);
}

/* verdict: proved
 * prints: 10 */
CASE(counters_that_step_with_others) {
#pragma weft network
  {
    weft_channel *links[4];
    for (int first = 0; first < 4; first += 2) {
      links[first] = weft_open("link", 4);
      links[first + 1] = weft_open("link", 4);
      deal_squares(&links[first], 2);
    }
    gather_squares(links, 4);
  }
}

#pragma weft process
static void hold_up(weft_channel *in, weft_channel *first, weft_channel *second) {
  for (int value; get(in, &value); put(second, value))
    for (int copy = 0; copy < 3; copy++)
      put(first, value);
}

#pragma weft process
static void add_left_alone(weft_channel *left, weft_channel *right, weft_channel *out, int more) {
  int sum = 0, value;
  while (get(left, &value))
    sum += value;
  if (more && get(right, &value))
    sum += value;
  put(out, sum);
}

/* Two processes are stuck for good, and are stopped if their feeder has room to finish.
 * verdict: unknown
 * because: how much room
 * prints: 55 */
CASE(feeder_beside_a_stuck_circle) {
#pragma weft network
  {
    weft_channel *in = weft_open("in", 4), *direct = weft_open("direct", 4);
    weft_channel *spare = weft_open("spare", 0), *first = weft_open("first", 4);
    weft_channel *second = weft_open("second", 4), *joined = weft_open("joined", 4);
    weft_channel *out = weft_open("out", 4);
    count_to(in, 10);
    fork_stream(in, direct, spare);
    hold_up(spare, first, second);
    join_streams(first, second, joined, 3);
    add_left_alone(direct, joined, out, 0);
    print_sum(out);
  }
}

static int next_of(weft_channel *in) {
  int value = 0;
  get(in, &value);
  return value;
}

#pragma weft process
static void pair_up(weft_channel *items, weft_channel *done) {
  printf("%d %d\n", next_of(items), next_of(done));
}

/* Only a compiler that takes the arguments from left to right makes this run.
 * verdict: unknown
 * because: the order in which the compiler evaluates */
CASE(reads_in_two_arguments) {
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_then_tell(items, done, 2);
    pair_up(items, done);
  }
}

static weft_channel *counted(int limit) {
  weft_channel *link = weft_open("link", 4);
  count_to(link, limit);
  return link;
}

/* The compiler decides how the processes are numbered, so no table may rely on that.
 * verdict: unknown
 * because: the order in which the compiler evaluates */
CASE(processes_from_two_arguments) {
#pragma weft network
  {
    await_then_drain(counted(3), counted(2));
  }
}

#pragma weft process
static void fill_by_semaphore(weft_channel *items, weft_channel *done) {
  sem_t semaphore;
  int count = 1;
  sem_init(&semaphore, 0, 5);
  sem_getvalue(&semaphore, &count);
  fill_then_tell(items, done, count);
}

/* verdict: unknown
 * stops: items */
CASE(count_that_a_semaphore_sets) {
#pragma weft network
  {
    weft_channel *items = weft_open("items", 4), *done = weft_open("done", 4);
    fill_by_semaphore(items, done);
    await_then_drain(items, done);
  }
}
