/* Arithmetic on sizes and counts, and the sizes that the processor cares about. */
#ifndef WEFT_RUNTIME_BASE_SIZES_H
#define WEFT_RUNTIME_BASE_SIZES_H

#include <stddef.h>
#include <stdint.h>

enum {
  WEFT_CACHE_LINE = 64,
  WEFT_LINE_PAIR = 128, /* processors fetch both, so what two threads write lies this far apart */
};

static inline size_t weft_smaller(size_t first, size_t second) {
  return first < second ? first : second;
}

static inline size_t weft_larger(size_t first, size_t second) {
  return first > second ? first : second;
}

static inline size_t weft_round_up(size_t size, size_t unit) {
  return (size + unit - 1) / unit * unit;
}

static inline int64_t weft_divide_up(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

#endif
