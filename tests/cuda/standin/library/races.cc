#include "races.hh"

#include "faults.hh"
#include "grid.hh"

#include <cstring>

namespace standin {

static uint32_t now, grid_start, block_start, block_barrier,
    warp_barriers[thread_limit / warp_size];
static bool has_fence;

Span doubtful_write;
static char overwritten[64];
static Access rival_write;

void note_grid_start() {
  grid_start = ++now;
  has_fence = false;
}

void note_block_start() {
  block_start = block_barrier = ++now;
}

void note_block_barrier() {
  block_barrier = ++now;
}

void note_warp_barrier(unsigned warp) {
  warp_barriers[warp] = ++now;
}

/* With fences, blocks can order their work in ways that are not followed here. */
void note_fence() {
  has_fence = true;
}

static bool is_concurrent(Access other, bool is_shared) {
  if (other.time < block_start)
    return !is_shared && other.time >= grid_start && !has_fence;
  if (other.time < block_barrier || other.thread == running.thread)
    return false;
  const unsigned warp = running.thread / warp_size;
  return other.thread / warp_size != warp || other.time >= warp_barriers[warp];
}

static bool is_in_shared_memory(Span bytes) {
  return running.variables.shared.holds(bytes.start, 1);
}

[[noreturn]] static void report(Span bytes, Deed deed, Access other) {
  static const char *const names[] = {"read", "write", "atomic"};
  fault("its %s of %s memory races with the %s by thread %u of %s block", names[(int)deed],
        is_in_shared_memory(bytes) ? "shared" : "device", names[(int)other.deed], other.thread,
        other.time < block_start ? "another" : "this");
}

void judge_write() {
  if (memcmp(doubtful_write.start, overwritten, doubtful_write.size()) != 0)
    report(doubtful_write, Deed::write, rival_write);
  doubtful_write = {};
}

/* Of an access of which the byte at `place` was written at the same time by another thread. */
static void meet_write(Span bytes, char *place, Deed deed, Access other) {
  if (deed != other.deed)
    report(bytes, deed, other);
  if (deed == Deed::atomic)
    return;
  if (!doubtful_write.start)
    doubtful_write = {place, place};
  if (place == doubtful_write.end && doubtful_write.size() < sizeof overwritten) {
    overwritten[doubtful_write.size()] = *doubtful_write.end;
    doubtful_write.end++;
    rival_write = other;
  }
}

void note_access(History *histories, Span bytes, Deed deed) {
  const bool is_shared = is_in_shared_memory(bytes);
  const Access access = {now, (uint16_t)running.thread, deed};
  for (char *place = bytes.start; place != bytes.end; place++) {
    History &history = *histories++;
    if (is_concurrent(history.write, is_shared))
      meet_write(bytes, place, deed, history.write);
    else if (deed != Deed::read)
      history.write = access;
    if (!is_concurrent(history.read, is_shared)) {
      if (deed == Deed::read)
        history.read = access;
    } else if (deed != Deed::read) {
      report(bytes, deed, history.read);
    }
  }
}

} // namespace standin
