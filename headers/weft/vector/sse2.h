/* Baseline x86-64. */
#include <immintrin.h>

#define WEFT_SET sse2
#define WEFT_TARGET
#define WEFT_VECTOR_BYTES 16
#define WEFT_REGISTER __m128i
#define WEFT_INTRINSIC(name) _mm_##name
