/* A variant's types, and what the compilers' vector extensions do well on any instruction set. */

/* Lanes are unsigned, so that arithmetic wraps. Whatever orders pixels knows their true type. */
#if WEFT_BITS == 8
typedef uint8_t weft_pixel;
typedef uint8_t weft_lane;
typedef int8_t weft_signed_vector __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));
#else
typedef int16_t weft_pixel __attribute__((__aligned__(1), __may_alias__));
typedef uint16_t weft_lane;
typedef int16_t weft_signed_vector __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));
#endif
typedef weft_lane weft_vector __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));
typedef weft_lane weft_unaligned_vector
    __attribute__((__vector_size__(WEFT_VECTOR_BYTES), __aligned__(1), __may_alias__));
typedef uint16_t weft_words __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));
typedef uint32_t weft_sums __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));
typedef uint64_t weft_products __attribute__((__vector_size__(WEFT_VECTOR_BYTES)));

/* Of two vectors of words that lie side by side: the word after each of the first's, and the word
 * before each of the second's. */
typedef struct {
  weft_words after_first, before_second;
} weft_seam;

WEFT_INLINE weft_vector weft_at(const void *pixels, ptrdiff_t column) {
  return *(const weft_unaligned_vector *)((const weft_pixel *)pixels + column);
}

WEFT_INLINE void weft_put(void *pixels, ptrdiff_t column, weft_vector value) {
  *(weft_unaligned_vector *)((weft_pixel *)pixels + column) = value;
}

/* The value, wrapped, in every lane. */
WEFT_INLINE weft_vector weft_splat(int64_t value) {
  const weft_vector zero = {0};
  return zero + (weft_lane)value;
}

WEFT_INLINE weft_vector weft_lowest(void) {
  return weft_splat(WEFT_PIXEL_MIN);
}

WEFT_INLINE weft_vector weft_highest(void) {
  return weft_splat(WEFT_PIXEL_MAX);
}

/* A mask has all or none of each lane's bits set. */
WEFT_INLINE weft_vector weft_equal(weft_vector first, weft_vector second) {
  return (weft_vector)(first == second);
}

/* Compares lanes as signed numbers, at both depths: x86 has no other order before AVX-512. */
WEFT_INLINE weft_vector weft_greater(weft_vector first, weft_vector second) {
  return (weft_vector)((weft_signed_vector)first > (weft_signed_vector)second);
}

WEFT_INLINE weft_vector weft_select(weft_vector mask, weft_vector set, weft_vector clear) {
  return (set & mask) | (clear & ~mask);
}

/* The mask of negative pixels. */
WEFT_INLINE weft_vector weft_sign(weft_vector value) {
  return WEFT_BITS == 8 ? weft_splat(0) : weft_greater(weft_splat(0), value);
}

WEFT_INLINE weft_vector weft_negate_where(weft_vector mask, weft_vector value) {
  return (value ^ mask) - mask;
}

WEFT_INLINE bool weft_any(weft_vector value) {
  uint64_t bits = 0;
  for (int index = 0; index < WEFT_VECTOR_BYTES / 8; index++)
    bits |= ((weft_products)value)[index];
  return bits != 0;
}

/* The mask of all lanes but the first `count`, or, if that is negative, but the last -`count`. */
WEFT_INLINE weft_vector weft_lanes_except(ptrdiff_t count) {
  const ptrdiff_t start =
      count < 0 ? 2 * WEFT_WIDEST_VECTOR - WEFT_VECTOR_BYTES : WEFT_WIDEST_VECTOR;
  return weft_at((const char *)weft_mask_window + start, -count);
}
