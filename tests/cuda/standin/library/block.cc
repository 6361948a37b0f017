/* A fiber runs one thread after another, until one has to wait; only then is another fiber needed.
 *
 * An idle fiber may wake on another host thread. So nothing here is thread-local, and this file is
 * built without sanitizers, which keep a record of each thread's calls. */
#include "block.hh"

#include "faults.hh"
#include "fibers.hh"
#include "races.hh"

#include <cstring>

namespace standin {

namespace {

struct Thread {
  uint3 index;
  Fiber *fiber;
  unsigned mask, source; /* of the meeting of its warp that it waits at */
  uint64_t offer;
  Exchange outcome;
};

/* A bit for each lane. */
struct Warp {
  unsigned live, waiting, ordering;
};

struct Barrier {
  const char *file;
  int line;
  Votes votes;
};

template <class Item> struct Stack {
  Item items[thread_limit];
  unsigned count;

  void push(Item item) {
    items[count++] = item;
  }
  Item pop() {
    return items[--count];
  }
};

Grid grid;
void **arguments;
unsigned thread_count, started, live;
Thread threads[thread_limit];
Warp warps[thread_limit / warp_size];
Stack<unsigned> ready, at_barrier;
Barrier barrier;
Votes last_votes;
Stack<Fiber *> idle;
Fiber host, *fiber = &host;

} // namespace

static void become(unsigned number) {
  running.thread = number;
  thread_index = threads[number].index;
}

static void switch_to(Fiber *next) {
  Fiber *const previous = fiber;
  fiber = next;
  running.stack = next->stack;
  switch_fiber(previous, next);
}

/* Threads that have returned count as having arrived. */
static void open_barrier() {
  if (at_barrier.count != live)
    fault("%u threads wait for lanes of their warp that never come", live - at_barrier.count);
  last_votes = barrier.votes;
  note_block_barrier();
  while (at_barrier.count)
    ready.push(at_barrier.pop());
}

static void run_threads();

static void pass_on() {
  if (!ready.count && started == thread_count && live)
    open_barrier();
  if (ready.count) {
    become(ready.pop());
    switch_to(threads[running.thread].fiber);
  } else if (started < thread_count) {
    switch_to(idle.count ? idle.pop() : create_fiber(run_threads));
  } else {
    switch_to(&host);
  }
}

static void wait() {
  settle_write();
  threads[running.thread].fiber = fiber;
  pass_on();
}

static bool has_lane(unsigned mask, unsigned lane) {
  return mask >> lane & 1;
}

/* Ends the meeting of these lanes, if they have all come to it. */
static void try_exchange(unsigned warp_number, unsigned mask) {
  Warp &warp = warps[warp_number];
  Thread *const lanes = &threads[(size_t)warp_number * warp_size];
  const unsigned members = mask & warp.live;
  if (members & ~warp.waiting)
    return;
  unsigned ballot = 0;
  for (unsigned each = 0; each < warp_size; each++) {
    if (has_lane(members, each) && lanes[each].mask != mask)
      return;
    ballot |= (unsigned)(has_lane(members, each) && lanes[each].offer) << each;
  }
  for (unsigned turn = 0; turn < warp_size; turn++) {
    const unsigned each = grid.is_reversed ? turn : warp_size - 1 - turn;
    if (!has_lane(members, each))
      continue;
    const unsigned source = lanes[each].source;
    const uint64_t poison = ~(uint64_t)0 / 0xff * poison_byte;
    lanes[each].outcome = {has_lane(members, source) ? lanes[source].offer : poison, ballot};
    ready.push(warp_number * warp_size + each);
  }
  if (warp.ordering & members)
    note_warp_barrier(warp_number);
  warp.waiting &= ~members;
  warp.ordering &= ~members;
}

static void end_thread() {
  settle_write();
  live--;
  const unsigned warp_number = running.thread / warp_size;
  Warp &warp = warps[warp_number];
  warp.live &= ~(1U << lane());
  for (unsigned each = 0; warp.waiting && each < warp_size; each++)
    if (has_lane(warp.waiting, each))
      try_exchange(warp_number, threads[warp_number * warp_size + each].mask);
}

static void run_threads() {
  for (;;) {
    while (!ready.count && started < thread_count) {
      become(grid.is_reversed ? thread_count - 1 - started : started);
      started++;
      grid.kernel.call(grid.kernel.function, arguments);
      end_thread();
    }
    idle.push(fiber);
    pass_on();
  }
}

void prepare_blocks(const Grid &next_grid, void **next_arguments) {
  grid = next_grid;
  arguments = next_arguments;
  thread_count = grid.threads.x * grid.threads.y * grid.threads.z;
  for (unsigned number = 0; number < thread_count; number++)
    threads[number].index = position(number, grid.threads);
}

void run_block() {
  started = 0;
  live = thread_count;
  for (unsigned first = 0; first < thread_count; first += warp_size) {
    const unsigned rest = thread_count - first;
    warps[first / warp_size] = {rest < warp_size ? (1U << rest) - 1 : ~0U, 0, 0};
  }
  pass_on();
}

unsigned lane() {
  return running.thread % warp_size;
}

Votes meet_block(bool vote, const char *file, int line) {
  if (!at_barrier.count)
    barrier = {file, line, {}};
  if (line != barrier.line || (file != barrier.file && strcmp(file, barrier.file) != 0))
    fault("waits at the barrier of %s:%d, and others at that of %s:%d", file, line, barrier.file,
          barrier.line);
  barrier.votes.ayes += vote;
  barrier.votes.voters++;
  at_barrier.push(running.thread);
  wait();
  return last_votes;
}

Exchange meet_warp(unsigned mask, uint64_t offer, unsigned source, bool orders_memory) {
  if (!has_lane(mask, lane()))
    fault("is not in its own mask %#x", mask);
  Thread &thread = threads[running.thread];
  thread.mask = mask;
  thread.source = source;
  thread.offer = offer;
  Warp &warp = warps[running.thread / warp_size];
  warp.waiting |= 1U << lane();
  warp.ordering |= (unsigned)orders_memory << lane();
  try_exchange(running.thread / warp_size, mask);
  wait();
  return thread.outcome;
}

} // namespace standin
