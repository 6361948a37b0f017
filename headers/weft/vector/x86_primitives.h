/* The primitives of SSE2, AVX2 and AVX-512BW, whose intrinsics differ only in their prefix. */

#define WEFT_APPLY(name, first, second)                                                            \
  WEFT_INTRINSIC(name)((WEFT_REGISTER)(first), (WEFT_REGISTER)(second))
#if WEFT_BITS == 8
#define WEFT_ON_PIXELS(name, first, second) (weft_vector) WEFT_APPLY(name##_epu8, first, second)
#else
#define WEFT_ON_PIXELS(name, first, second) (weft_vector) WEFT_APPLY(name##_epi16, first, second)
#endif

WEFT_INLINE weft_vector weft_inf(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(min, first, second);
}

WEFT_INLINE weft_vector weft_sup(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(max, first, second);
}

WEFT_INLINE weft_vector weft_addsat(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(adds, first, second);
}

WEFT_INLINE weft_vector weft_subsat(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(subs, first, second);
}

/* The upper 16 bits of each product. */
WEFT_INLINE weft_words weft_multiply_high(weft_words first, weft_words second) {
  return (weft_words)WEFT_APPLY(mulhi_epu16, first, second);
}

/* The whole products of the lanes' lower 32 bits. */
WEFT_INLINE weft_products weft_multiply_wide(weft_products first, weft_products second) {
  return (weft_products)WEFT_APPLY(mul_epu32, first, second);
}

/* The vector that starts `bytes` into `older`, and goes on into `newer`. These are macros, since
 * the instructions take a constant, which is less than the size of a vector. WEFT_JOINT is the part
 * of the work that any `bytes` can share. */
#define WEFT_ALIGN(older, newer, bytes)                                                            \
  WEFT_ALIGN_OVER(older, WEFT_JOINT(older, newer), newer, bytes)
#undef WEFT_JOINT
#undef WEFT_ALIGN_OVER
#if WEFT_VECTOR_BYTES == 16
#define WEFT_JOINT(older, newer) (newer)
#define WEFT_ALIGN_OVER(older, joint, newer, bytes)                                                \
  (weft_vector)(_mm_srli_si128((__m128i)(older), (bytes)) |                                        \
                _mm_slli_si128((__m128i)(newer), 16 - (bytes)))
#else
/* These two shift bytes only within blocks of 16, so whole blocks are moved first. */
#define WEFT_ALIGN_OVER(older, joint, newer, bytes)                                                \
  (weft_vector)((bytes) % 16                                                                       \
                    ? WEFT_INTRINSIC(alignr_epi8)(                                                 \
                          WEFT_BLOCKS_ON(older, joint, newer, (bytes) / 16 + 1),                   \
                          WEFT_BLOCKS_ON(older, joint, newer, (bytes) / 16), (bytes) % 16)         \
                    : WEFT_BLOCKS_ON(older, joint, newer, (bytes) / 16))
#undef WEFT_BLOCKS_ON
#if WEFT_VECTOR_BYTES == 32
#define WEFT_JOINT(older, newer)                                                                   \
  (weft_vector) _mm256_permute2x128_si256((__m256i)(older), (__m256i)(newer), 0x21)
#define WEFT_BLOCKS_ON(older, joint, newer, count)                                                 \
  ((__m256i)((count) == 1 ? (joint) : (count) ? (newer) : (older)))
#else
#define WEFT_JOINT(older, newer) (newer)
#define WEFT_BLOCKS_ON(older, joint, newer, count)                                                 \
  ((count) % 4 ? _mm512_alignr_epi64((__m512i)(newer), (__m512i)(older), (count) % 4 * 2)          \
               : (__m512i)((count) ? (newer) : (older)))
#endif
#endif

/* Cheaper than loading from unaligned addresses. */
WEFT_INLINE weft_seam weft_slide(weft_words first, weft_words second) {
  const WEFT_REGISTER left = (WEFT_REGISTER)first;
  const WEFT_REGISTER right = (WEFT_REGISTER)second;
#if WEFT_VECTOR_BYTES == 16
  const weft_seam seam = {(weft_words)(_mm_srli_si128(left, 2) | _mm_slli_si128(right, 14)),
                          (weft_words)(_mm_srli_si128(left, 14) | _mm_slli_si128(right, 2))};
#elif WEFT_VECTOR_BYTES == 32
  const __m256i middle = _mm256_permute2x128_si256(left, right, 0x21);
  const weft_seam seam = {(weft_words)_mm256_alignr_epi8(middle, left, 2),
                          (weft_words)_mm256_alignr_epi8(right, middle, 14)};
#else
  const weft_words lanes = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                            16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  const weft_seam seam = {
      (weft_words)_mm512_permutex2var_epi16(left, (__m512i)(lanes + 1), right),
      (weft_words)_mm512_permutex2var_epi16(left, (__m512i)(lanes + 31), right)};
#endif
  return seam;
}

/* Lanes that add up to the sum of the pixels. */
WEFT_INLINE weft_sums weft_partial_sums(weft_vector value) {
#if WEFT_BITS == 8
  return (weft_sums)WEFT_APPLY(sad_epu8, value, weft_splat(0));
#else
  return (weft_sums)WEFT_APPLY(madd_epi16, value, weft_splat(1));
#endif
}

/* The place of the highest set bit of pixels that are not negative; 0 for 0. */
WEFT_INLINE weft_vector weft_highest_bit(weft_vector value) {
#if WEFT_VECTOR_BYTES == 16
  /* SSE2 cannot look up a table, so count the powers of two that the pixel reaches. */
  weft_vector place = weft_splat(0);
  for (int power = 2; power <= WEFT_PIXEL_MAX; power *= 2)
    place -= weft_equal(weft_sup(value, weft_splat(power)), value);
  return place;
#else
  /* Each nibble's answer as if its byte were the upper one of a word. */
  static const uint8_t lower[] = {
      WEFT_FOUR_TIMES(0, 8, 9, 9, WEFT_FOUR_TIMES(10), WEFT_FOUR_TIMES(11, 11))};
  static const uint8_t upper[] = {
      WEFT_FOUR_TIMES(0, 12, 13, 13, WEFT_FOUR_TIMES(14), WEFT_FOUR_TIMES(15, 15))};
  const weft_words words = (weft_words)value;
  const WEFT_REGISTER places =
      WEFT_APPLY(max_epu8, WEFT_APPLY(shuffle_epi8, weft_at(lower, 0), words & 0x0f0f),
                 WEFT_APPLY(shuffle_epi8, weft_at(upper, 0), words >> 4 & 0x0f0f));
  const weft_vector bytes = (weft_vector)WEFT_APPLY(subs_epu8, places, weft_splat(8));
#if WEFT_BITS == 8
  return bytes;
#else
  return weft_sup(bytes >> 8, bytes & 0xff);
#endif
#endif
}

#undef WEFT_APPLY
#undef WEFT_ON_PIXELS
