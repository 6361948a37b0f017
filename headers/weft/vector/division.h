/* Division toward zero, where a zero divisor gives zero. It uses integers only, since floating
 * point would raise the program's exception flags. */

#define weft_long_division WEFT_LOCAL(weft_long_division)
typedef struct {
  weft_vector quotient, remainder;
} weft_long_division;

/* Brings down one bit, given as a mask. Doubling the remainder may overflow a lane, so it is
 * compared with what it lacks of the divisor instead. */
#define weft_divide_step WEFT_LOCAL(weft_divide_step)
WEFT_INLINE weft_long_division weft_divide_step(weft_long_division state, weft_vector bit,
                                                weft_vector divisor) {
  const weft_vector lacking = divisor - state.remainder + bit;
  const weft_vector goes = (weft_vector)(state.remainder >= lacking);
  state.remainder += state.remainder - bit - (divisor & goes);
  state.quotient += state.quotient - goes;
  return state;
}

#define weft_div WEFT_LOCAL(weft_div)
WEFT_INLINE weft_vector weft_div(weft_vector first, weft_vector second) {
  const weft_vector zero = weft_splat(0);
  const weft_vector divisor = weft_negate_where(weft_sign(second), second);
  weft_vector dividend = weft_negate_where(weft_sign(first), first);
  weft_long_division state = {zero, zero};
  for (int place = 0; place < WEFT_BITS; place++, dividend += dividend)
    state = weft_divide_step(state, weft_greater(zero, dividend), divisor);
  return weft_negate_where(weft_sign(first ^ second), state.quotient) & ~weft_equal(second, zero);
}

#define weft_const_div WEFT_LOCAL(weft_const_div)
WEFT_INLINE weft_vector weft_const_div(weft_vector value, weft_constant constant) {
  const weft_vector zero = weft_splat(0);
  const weft_vector divisor = weft_negate_where(weft_sign(value), value);
  const weft_vector negative = weft_sign(value) ^ weft_splat(-(int64_t)(constant.value < 0));
  const uint32_t dividend = (uint32_t)weft_magnitude(constant.value);
  weft_long_division state = {zero, zero};
  for (int place = 31 - WEFT_LEADING_ZEROS(dividend | 1); place >= 0; place--)
    state = weft_divide_step(state, weft_splat(-(int64_t)(dividend >> place & 1)), divisor);
  return weft_negate_where(negative, state.quotient) & ~weft_equal(value, zero);
}

/* Divides magnitudes of pixels by the divisor's. Bytes are small enough to need no last shift. */
#define weft_divide_words WEFT_LOCAL(weft_divide_words)
WEFT_INLINE weft_words weft_divide_words(weft_words words, weft_constant divisor) {
  const weft_words zero = {0};
  const int early = WEFT_BITS == 8 ? divisor.shift : 0;
  const weft_words multiplier = zero + (uint16_t)(divisor.multiplier >> early);
  return weft_multiply_high(words + 1, multiplier) >> (divisor.shift - early);
}

/* The divisor comes from weft_prepare_divisor(). */
#define weft_div_const WEFT_LOCAL(weft_div_const)
WEFT_INLINE weft_vector weft_div_const(weft_vector value, weft_constant divisor) {
  const bool is_shift = divisor.value == 1 << divisor.shift && weft_fits(divisor.value);
  const weft_vector sign = weft_sign(value);
  const weft_vector negative = sign ^ weft_splat(-(int64_t)(divisor.value < 0));
  const weft_words words = (weft_words)weft_negate_where(sign, value);
#if WEFT_BITS == 8
  const weft_words quotient =
      weft_divide_words(words & 0xff, divisor) | weft_divide_words(words >> 8, divisor) << 8;
  const weft_vector shifted = value >> (divisor.shift & 7);
#else
  const weft_words quotient = weft_divide_words(words, divisor);
  const weft_vector rounded = value + (sign & weft_splat(divisor.value - 1));
  const weft_vector shifted = (weft_vector)((weft_signed_vector)rounded >> divisor.shift);
#endif
  return WEFT_KNOWN(is_shift) ? shifted : weft_negate_where(negative, (weft_vector)quotient);
}
