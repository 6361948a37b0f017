#ifndef ANALYZER_BASE_NUMBERS_H
#define ANALYZER_BASE_NUMBERS_H

#include <stdint.h>

static inline int64_t lesser(int64_t first, int64_t second) {
  return first < second ? first : second;
}

static inline int64_t greater(int64_t first, int64_t second) {
  return first > second ? first : second;
}

/* The greatest. */
static inline uint64_t common_divisor(uint64_t first, uint64_t second) {
  return second ? common_divisor(second, first % second) : first;
}

#endif
