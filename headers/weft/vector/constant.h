/* The scalar operands of pixel operators. Operators derive their vectors from these without
 * branching, so a compiler folds them for a literal, and else lifts them out of the loop. */
#ifndef WEFT_VECTOR_CONSTANT_H
#define WEFT_VECTOR_CONSTANT_H

#include <stdint.h>

#ifndef WEFT_SCALAR_INLINE /* device code has its own */
#define WEFT_SCALAR_INLINE static inline __attribute__((__always_inline__, __unused__))
#define WEFT_LEADING_ZEROS(word) __builtin_clz(word)
#endif

#define WEFT_PIXEL_MIN (WEFT_BITS == 8 ? 0 : INT16_MIN)
#define WEFT_PIXEL_MAX (WEFT_BITS == 8 ? UINT8_MAX : INT16_MAX)

typedef struct {
  int64_t value;       /* an int32_t, with room to compute */
  uint32_t multiplier; /* of a divisor */
  int shift;
} weft_constant;

WEFT_SCALAR_INLINE int64_t weft_clamp(int64_t value, int64_t least, int64_t greatest) {
  const int64_t raised = value < least ? least : value;
  return raised > greatest ? greatest : raised;
}

WEFT_SCALAR_INLINE int64_t weft_magnitude(int64_t value) {
  return value < 0 ? -value : value;
}

WEFT_SCALAR_INLINE weft_constant weft_prepare(int32_t value) {
  const weft_constant constant = {value, 0, 0};
  return constant;
}

/* For 0 <= n <= 32768, n / |value| is (n + 1) * multiplier >> (16 + shift): the multiplier is
 * rounded down by less than the added 1 makes up for. Division by zero gives zero. */
WEFT_SCALAR_INLINE weft_constant weft_prepare_divisor(int32_t value) {
  const uint32_t magnitude = (uint32_t)weft_magnitude(value);
  weft_constant constant = {value, 0, 0};
  if (magnitude != 0 && magnitude <= 32768) {
    constant.shift = 31 - WEFT_LEADING_ZEROS(magnitude);
    constant.multiplier = ((UINT32_C(65536) << constant.shift) - 1) / magnitude;
  }
  return constant;
}

#endif
