/* The primitives of NEON. x86_primitives.h says what each one does. */

#if WEFT_BITS == 8
#define WEFT_ON_PIXELS(name, first, second)                                                        \
  (weft_vector) name##_u8((uint8x16_t)(first), (uint8x16_t)(second))
#else
#define WEFT_ON_PIXELS(name, first, second)                                                        \
  (weft_vector) name##_s16((int16x8_t)(first), (int16x8_t)(second))
#endif

WEFT_INLINE weft_vector weft_inf(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(vminq, first, second);
}

WEFT_INLINE weft_vector weft_sup(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(vmaxq, first, second);
}

WEFT_INLINE weft_vector weft_addsat(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(vqaddq, first, second);
}

WEFT_INLINE weft_vector weft_subsat(weft_vector first, weft_vector second) {
  return WEFT_ON_PIXELS(vqsubq, first, second);
}

WEFT_INLINE weft_words weft_multiply_high(weft_words first, weft_words second) {
  const uint32x4_t lower =
      vmull_u16(vget_low_u16((uint16x8_t)first), vget_low_u16((uint16x8_t)second));
  const uint32x4_t upper = vmull_high_u16((uint16x8_t)first, (uint16x8_t)second);
  return (weft_words)vuzp2q_u16((uint16x8_t)lower, (uint16x8_t)upper);
}

WEFT_INLINE weft_products weft_multiply_wide(weft_products first, weft_products second) {
  return (weft_products)vmull_u32(vmovn_u64((uint64x2_t)first), vmovn_u64((uint64x2_t)second));
}

#define WEFT_JOINT(older, newer) (newer)
#define WEFT_ALIGN_OVER(older, joint, newer, bytes) WEFT_ALIGN(older, newer, bytes)
#define WEFT_ALIGN(older, newer, bytes)                                                            \
  (weft_vector) vextq_u8((uint8x16_t)(older), (uint8x16_t)(newer), (bytes))

WEFT_INLINE weft_seam weft_slide(weft_words first, weft_words second) {
  const weft_seam seam = {(weft_words)vextq_u16((uint16x8_t)first, (uint16x8_t)second, 1),
                          (weft_words)vextq_u16((uint16x8_t)first, (uint16x8_t)second, 7)};
  return seam;
}

WEFT_INLINE weft_sums weft_partial_sums(weft_vector value) {
#if WEFT_BITS == 8
  return (weft_sums)vpaddlq_u16(vpaddlq_u8((uint8x16_t)value));
#else
  return (weft_sums)vpaddlq_s16((int16x8_t)value);
#endif
}

WEFT_INLINE weft_vector weft_highest_bit(weft_vector value) {
#if WEFT_BITS == 8
  return 7 - (weft_vector)vclzq_u8((uint8x16_t)(value | 1));
#else
  return 15 - (weft_vector)vclzq_u16((uint16x8_t)(value | 1));
#endif
}

#undef WEFT_ON_PIXELS
