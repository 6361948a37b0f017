#include "races.hh"

#include "faults.hh"
#include "grid.hh"

#include <algorithm>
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

/* Another thread has just written these bytes. */
static void meet_write(Span bytes, Deed deed, Access other) {
  if (deed != other.deed)
    report(bytes, deed, other);
  if (deed == Deed::atomic || doubtful_write.start)
    return;
  doubtful_write = {bytes.start, bytes.start + std::min(bytes.size(), sizeof overwritten)};
  memcpy(overwritten, bytes.start, doubtful_write.size());
  rival_write = other;
}

/* Stops at a race. False if the history should keep another thread's access in place of this one.
 */
static bool admit(const History &history, Span bytes, Deed deed) {
  const bool is_shared = is_in_shared_memory(bytes);
  const bool is_written = is_concurrent(history.write, is_shared);
  const bool is_read = is_concurrent(history.read, is_shared);
  if (is_written)
    meet_write(bytes, deed, history.write);
  if (is_read && deed != Deed::read)
    report(bytes, deed, history.read);
  return !is_written && !is_read;
}

/* For speed, takes neighbours with the same history together. */
void note_access(History *histories, Span bytes, Deed deed) {
  const Access access = {now, (uint16_t)running.thread, deed};
  Access History::*const field = deed == Deed::read ? &History::read : &History::write;
  for (size_t first = 0, end = 1; first < bytes.size(); first = end++) {
    while (end < bytes.size() && memcmp(histories + first, histories + end, sizeof(History)) == 0)
      end++;
    if (admit(histories[first], {bytes.start + first, bytes.start + end}, deed))
      for (size_t each = first; each < end; each++)
        histories[each].*field = access;
  }
}

} // namespace standin
