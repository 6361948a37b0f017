/* Finds two threads that touch one byte, at least one to change it, with no barrier between them.
 * A clock ticks at each barrier, and each byte remembers a write and a read. */
#ifndef STANDIN_RACES_HH
#define STANDIN_RACES_HH

#include <standin/device.cuh>

namespace standin {

enum class Deed : uint16_t { read, write, atomic, volatile_access };

/* Has no padding, so that memcmp() can compare it. */
struct Access {
  uint32_t time;
  uint16_t thread;
  Deed deed;
};

struct History {
  Access write, read;
};

void note_grid_start();
void note_block_start();
void note_block_barrier();
void note_warp_barrier(unsigned warp);

/* Comes before the running thread does that to these bytes. */
void note_access(History *histories, Span bytes, Deed deed);

/* Threads may race to write the same value, so such a write is judged only once it is done. */
extern Span doubtful_write;
void judge_write();
inline void settle_write() {
  if (doubtful_write.start)
    judge_write();
}

} // namespace standin

#endif
