/* Primitives that only libweft's sweeps need. It is included once for each variant, after
 * weft/variant.h. */
#define weft_shift_right WEFT_LOCAL(weft_shift_right)
#define weft_shift_left WEFT_LOCAL(weft_shift_left)
#define weft_likeness WEFT_LOCAL(weft_likeness)
#define weft_top_bits WEFT_LOCAL(weft_top_bits)

#undef WEFT_ALIGN_BLOCKS
#if WEFT_VECTOR_BYTES == 16
#define WEFT_ALIGN_BLOCKS WEFT_ALIGN
#else
#define WEFT_ALIGN_BLOCKS(older, newer, bytes)                                                     \
  (weft_vector) WEFT_INTRINSIC(alignr_epi8)((WEFT_REGISTER)(newer), (WEFT_REGISTER)(older), bytes)
#endif

/* These move pixels one column within blocks of 16 bytes, which is much faster than across them. */
WEFT_INLINE weft_vector weft_shift_right(weft_vector value, weft_vector filler) {
  return WEFT_ALIGN_BLOCKS(filler, value, 16 - WEFT_BITS / 8);
}

WEFT_INLINE weft_vector weft_shift_left(weft_vector value, weft_vector filler) {
  return WEFT_ALIGN_BLOCKS(value, filler, WEFT_BITS / 8);
}

/* All ones just if the vectors are equal. The lowest bit is clear if their first lanes differ, and
 * the highest if their last do; a lane in the middle may clear them too. */
WEFT_INLINE uint32_t weft_likeness(weft_vector first, weft_vector second) {
  const weft_vector equal = weft_equal(first, second);
#ifndef __x86_64__
  const uint64_t nibbles = vget_lane_u64((uint64x1_t)vshrn_n_u16((uint16x8_t)equal, 4), 0);
  return (uint32_t)(nibbles & nibbles >> 32);
#elif WEFT_VECTOR_BYTES == 16
  return (uint32_t)_mm_movemask_epi8((__m128i)equal) * 0x10001;
#elif WEFT_VECTOR_BYTES == 32
  return (uint32_t)_mm256_movemask_epi8((__m256i)equal);
#else
  const uint64_t bits = _mm512_movepi8_mask((__m512i)equal);
  return (uint32_t)(bits & bits >> 32);
#endif
}

/* The highest bit of each lane. */
WEFT_INLINE uint64_t weft_top_bits(weft_sums value) {
#ifndef __x86_64__
  return vaddvq_u32((uint32x4_t)(value >> 31 << (weft_sums){0, 1, 2, 3}));
#elif WEFT_VECTOR_BYTES == 64
  return _mm512_test_epi32_mask((__m512i)value, _mm512_set1_epi32(INT32_MIN));
#elif WEFT_VECTOR_BYTES == 32
  return (uint32_t)_mm256_movemask_ps((__m256)value);
#else
  return (uint32_t)_mm_movemask_ps((__m128)value);
#endif
}
