/* The operators at the depth WEFT_BITS; operators.cuh includes this once for each. */

typedef weft_simd<WEFT_BITS> weft_vector;
typedef weft_operand<WEFT_BITS> weft_constant;

WEFT_INLINE weft_vector weft_splat(int64_t value) {
  return weft_vector::splat(value);
}

WEFT_INLINE weft_vector weft_highest(void) {
  return weft_splat(WEFT_PIXEL_MAX);
}

#include <weft/vector/operators.h>

#include <weft/vector/division.h>
