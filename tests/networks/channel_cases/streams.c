/* Bytes, capacities and growth; plain channels; and the calls for DOL. */
#include "tests/networks/channel_cases/cases.h"

#include <semaphore.h>
#include <string.h>

enum { LONGEST = 150, STREAM_SIZE = 30000, BURST = 40000 };

static char byte_at(long position) {
  return (char)(position % 251);
}

static void write_pieces(void *job) {
  const struct job *const my = job;
  char bytes[LONGEST];
  for (long done = 0, size = 0; done < my->count; done += size) {
    size = (size + 7) % LONGEST;
    size = size < my->count - done ? size : my->count - done;
    for (long index = 0; index < size; index++)
      bytes[index] = byte_at(done + index);
    weft_write(my->out, bytes, size);
  }
}

static void read_pieces(void *job) {
  const struct job *const my = job;
  char bytes[LONGEST];
  long done = 0;
  for (long size = 0; weft_read(my->in, bytes, size); size = (size + 1) % LONGEST)
    for (long index = 0; index < size; index++)
      CHECK(bytes[index] == byte_at(done++));
  for (long index = 0; done < my->count; index++)
    CHECK(index < LONGEST && bytes[index] == byte_at(done++));
  CHECK(!weft_read(my->in, bytes, 1));
  CHECK(weft_read(my->in, bytes, 0));
}

CASE(pieces) {
  static const size_t capacities[] = {1, 7, 64, 1000, 0};
  NETWORK(network);
  for (size_t index = 0; index < sizeof capacities / sizeof *capacities; index++) {
    weft_channel *const link = weft_open("link", capacities[index]);
    const long size = index < 2 ? STREAM_SIZE / 50 : STREAM_SIZE;
    ADD(write_pieces, 0, .out = link, .count = size);
    ADD(read_pieces, 0, .in = link, .count = size);
  }
}

static void run_chain(int length, size_t capacity, long count) {
  long sum = 0;
  {
    NETWORK(network);
    weft_channel *last = weft_open("link", capacity);
    ADD(count_up, PURE, .out = last, .count = count);
    for (int index = 0; index < length; index++) {
      weft_channel *const next = weft_open("link", capacity);
      ADD(increment, PURE, .in = last, .out = next);
      last = next;
    }
    ADD(add_up, THREAD, .in = last, .count = ENDLESS, .data = &sum);
  }
  CHECK(sum == count * (count - 1) / 2 + count * length);
}

CASE(chain) {
  run_chain(12, 24, 300);
}

CASE(ten_thousand) {
  run_chain(10000, 0, 100);
}

CASE(in_a_loop) {
  for (int round = 0; round < 20; round++)
    run_chain(round % 4, 16, round);
}

static void write_ahead(void *job) {
  const struct job *const my = job;
  count_up(job);
  put(my->second_out, 0);
}

static void read_behind(void *job) {
  const struct job *const my = job;
  get(my->second_in);
  for (long index = 0; index < my->count; index++)
    CHECK(get(my->in) == index);
  if (my->data)
    sem_post(my->data);
}

/* The reader starts only when the writer is done, so the channel must hold everything. */
static void add_burst(size_t capacity, long count, sem_t *done) {
  weft_channel *const burst = weft_open("burst", capacity), *const go = weft_open("go", 8);
  ADD(write_ahead, 0, .out = burst, .second_out = go, .count = count);
  ADD(read_behind, 0, .in = burst, .second_in = go, .count = count, .data = done);
}

CASE(exact_capacity) {
  NETWORK(network);
  add_burst(40, 5, NULL);
}

CASE(one_byte_short) {
  puts("before");
  NETWORK(network);
  add_burst(39, 5, NULL);
}

CASE(deployed_capacity) {
  const struct weft_placed_process places[] = {{1, 0}, {7, 2048}};
  const struct weft_deployment deployment = {2, 1, places, (unsigned long[]){40}, NULL};
  DEPLOYED_NETWORK(network, &deployment);
  add_burst(1, 5, NULL);
}

CASE(growth) {
  NETWORK(network);
  add_burst(0, BURST, NULL);
  add_burst(0, BURST / 2, NULL);
}

static void await_semaphore(void *job) {
  CHECK(sem_wait(((struct job *)job)->data) == 0);
}

CASE(growth_beside_a_sleeper) {
  sem_t done;
  sem_init(&done, 0, 0);
  NETWORK(network);
  ADD(await_semaphore, THREAD, .data = &done);
  add_burst(0, BURST, &done);
}

static void poll_semaphore(void *job) {
  const struct job *const my = job;
  while (sem_trywait(my->data) != 0)
    put(my->out, 0);
}

CASE(growth_beside_a_busy_process) {
  sem_t done;
  sem_init(&done, 0, 0);
  NETWORK(network);
  ADD(poll_semaphore, 0, .out = weft_open("unread", 8), .data = &done);
  add_burst(0, BURST / 2, &done);
}

static void flood(void *job) {
  static const char bytes[1 << 20];
  for (;;)
    weft_write(((struct job *)job)->out, bytes, sizeof bytes);
}

CASE(growth_limit) {
  NETWORK(network);
  weft_channel *const burst = weft_open("burst", 0), *const go = weft_open("go", 8);
  ADD(flood, 0, .out = burst, .second_out = go);
  ADD(read_behind, 0, .in = burst, .second_in = go);
}

/* ---- Without a network ---- */

CASE(plain) {
  static struct weft_region region = {"obstructed", NULL};
  struct weft_network *network = weft_begin_network(&region, "app.c", 7, "a reason", NULL);
  CHECK(!network && !weft_is_building());
  struct job job = {.count = STREAM_SIZE};
  job.in = job.out = weft_open("link", 1);
  write_pieces(&job);
  read_pieces(&job);
  put(weft_open("never read", 0), 1);
  weft_end_network(&network);
}

CASE(plain_feedback) {
  weft_channel *const back = weft_open("back", 0);
  char byte;
  CHECK(!(weft_read)(back, &byte, 1));
  (weft_write)(back, "x", 1);
}

CASE(plain_flood) {
  flood(&(struct job){.out = weft_open("link", 0)});
}

/* ---- DOL ---- */

CASE(windows_and_tests) {
  NETWORK(network);
  weft_channel *const ring = weft_open("ring", 10);
  void *window, *second;
  CHECK(weft_can_write(ring, 10, "", 0) && !weft_can_write(ring, 11, "", 0));
  CHECK(weft_reserve_window(ring, &window, 7, "", 0) == 7);
  CHECK(weft_reserve_window(ring, &second, 1, "", 0) == 0 && !second);
  memcpy(window, &"abcdefg"[0], sizeof(char[7]));
  CHECK(!weft_can_read(ring, 1, "", 0));
  weft_release_window(ring, "", 0);
  CHECK(weft_can_read(ring, 7, "", 0) && !weft_can_read(ring, 8, "", 0));
  CHECK(weft_capture_window(ring, &window, 5, "", 0) == 5 && memcmp(window, "abcde", 5) == 0);
  CHECK(!weft_can_write(ring, 4, "", 0));
  weft_consume_window(ring, "", 0);
  CHECK(weft_can_write(ring, 8, "", 0));
  CHECK(weft_reserve_window(ring, &window, 8, "", 0) == 3);
  memset(window, 'x', 3);
  weft_release_window(ring, "", 0);
  weft_write(ring, "yz", 2);
  CHECK(weft_capture_window(ring, &window, 9, "", 0) == 5 && memcmp(window, "fgxxx", 5) == 0);
  weft_consume_window(ring, "", 0);
  CHECK(weft_capture_window(ring, &window, 9, "", 0) == 2 && memcmp(window, "yz", 2) == 0);
}

static void reserve_for_ever(void *job) {
  weft_channel *const out = ((struct job *)job)->out;
  for (long done = 0;;) {
    void *window;
    const size_t granted = weft_reserve_window(out, &window, 6, __FILE__, __LINE__);
    CHECK(granted > 0);
    for (size_t index = 0; index < granted; index++)
      ((char *)window)[index] = byte_at(done++);
    weft_release_window(out, __FILE__, __LINE__);
  }
}

static void poll_and_capture(void *job) {
  weft_channel *const in = ((struct job *)job)->in;
  for (long done = 0; done < 100;) {
    while (!weft_can_read(in, 3, __FILE__, __LINE__))
      continue;
    void *window;
    const size_t granted = weft_capture_window(in, &window, 4, __FILE__, __LINE__);
    for (size_t index = 0; index < granted; index++)
      CHECK(((char *)window)[index] == byte_at(done++));
    weft_consume_window(in, __FILE__, __LINE__);
  }
}

CASE(polling) {
  NETWORK(network);
  weft_channel *const ring = weft_open("ring", 11);
  ADD(poll_and_capture, 0, .in = ring);
  ADD(reserve_for_ever, PURE, .out = ring);
}

static void fire_for_ever(void *job) {
  const struct job *const my = job;
  for (;;)
    *(long *)my->data += get(my->in);
}

CASE(starvation) {
  long sum = 0;
  {
    NETWORK(network);
    weft_channel *const link = weft_open("link", 8);
    ADD(count_up, 0, .out = link, .count = 5);
    ADD(fire_for_ever, WEFT_ENDS_WHEN_STARVED, .in = link, .data = &sum);
  }
  CHECK(sum == 10);
}
