/* Rules for the room in a channel, which the runtimes apply and the tool foresees. */
#ifndef WEFT_CAPACITY_H
#define WEFT_CAPACITY_H

#include <stddef.h>

/* Of one that grows. All of a network's keep to a budget, so that they stay in the cache. */
static inline size_t weft_first_capacity(size_t channel_count) {
  const size_t budget = 1 << 20, least = 256;
  size_t capacity = 64 << 10;
  while (capacity > least && capacity * channel_count > budget)
    capacity /= 2;
  return capacity;
}

/* Of an MCAPI FIFO, whose packets are seldom all full. */
static inline size_t weft_ample_buffers(size_t capacity, size_t packet_size) {
  const size_t spare = 16;
  return 2 * (capacity / packet_size) + spare;
}

#endif
