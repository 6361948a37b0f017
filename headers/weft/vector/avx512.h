/* AVX-512BW, which follows avx2.h. */
#undef WEFT_SET
#undef WEFT_TARGET
#undef WEFT_VECTOR_BYTES
#undef WEFT_REGISTER
#undef WEFT_INTRINSIC

#define WEFT_SET avx512
#define WEFT_TARGET __attribute__((__target__("avx512f,avx512bw")))
#define WEFT_VECTOR_BYTES 64
#define WEFT_REGISTER __m512i
#define WEFT_INTRINSIC(name) _mm512_##name
