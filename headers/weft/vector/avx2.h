/* AVX2, which follows sse2.h. */
#undef WEFT_SET
#undef WEFT_TARGET
#undef WEFT_VECTOR_BYTES
#undef WEFT_REGISTER
#undef WEFT_INTRINSIC

#define WEFT_SET avx2
#define WEFT_TARGET __attribute__((__target__("avx2")))
#define WEFT_VECTOR_BYTES 32
#define WEFT_REGISTER __m256i
#define WEFT_INTRINSIC(name) _mm256_##name
