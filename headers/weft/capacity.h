/* What a channel that grows holds at first. libweft applies this, and `weft simulate` models it. */
#ifndef WEFT_CAPACITY_H
#define WEFT_CAPACITY_H

#include <stddef.h>

/* All the channels of a network keep to a budget, so that they stay in the cache. */
static inline size_t weft_first_capacity(size_t channel_count) {
  const size_t budget = 1 << 20, least = 256;
  size_t capacity = 64 << 10;
  while (capacity > least && capacity * channel_count > budget)
    capacity /= 2;
  return capacity;
}

#endif
