/* FREIA's pointwise operators, but for division; inf, sup, addsat and subsat are primitives.
 *
 * A constant is a whole int32_t, and the exact result is wrapped to a pixel. For a literal that is
 * itself a pixel, the terms that provide for other values fold away. */

#define weft_add WEFT_LOCAL(weft_add)
WEFT_INLINE weft_vector weft_add(weft_vector first, weft_vector second) {
  return first + second;
}

#define weft_sub WEFT_LOCAL(weft_sub)
WEFT_INLINE weft_vector weft_sub(weft_vector first, weft_vector second) {
  return first - second;
}

#define weft_mul WEFT_LOCAL(weft_mul)
WEFT_INLINE weft_vector weft_mul(weft_vector first, weft_vector second) {
  return first * second;
}

#define weft_and WEFT_LOCAL(weft_and)
WEFT_INLINE weft_vector weft_and(weft_vector first, weft_vector second) {
  return first & second;
}

#define weft_or WEFT_LOCAL(weft_or)
WEFT_INLINE weft_vector weft_or(weft_vector first, weft_vector second) {
  return first | second;
}

#define weft_xor WEFT_LOCAL(weft_xor)
WEFT_INLINE weft_vector weft_xor(weft_vector first, weft_vector second) {
  return first ^ second;
}

#define weft_not WEFT_LOCAL(weft_not)
WEFT_INLINE weft_vector weft_not(weft_vector value) {
  return ~value;
}

#define weft_absdiff WEFT_LOCAL(weft_absdiff)
WEFT_INLINE weft_vector weft_absdiff(weft_vector first, weft_vector second) {
  return weft_sup(first, second) - weft_inf(first, second);
}

#define weft_log2 WEFT_LOCAL(weft_log2)
WEFT_INLINE weft_vector weft_log2(weft_vector value) {
  return weft_highest_bit(WEFT_BITS == 8 ? value : weft_sup(value, weft_splat(0)));
}

/* ---- Constants that may be wrapped first ---- */

#define weft_set_constant WEFT_LOCAL(weft_set_constant)
WEFT_INLINE weft_vector weft_set_constant(weft_constant constant) {
  return weft_splat(constant.value);
}

#define weft_add_const WEFT_LOCAL(weft_add_const)
WEFT_INLINE weft_vector weft_add_const(weft_vector value, weft_constant constant) {
  return value + weft_splat(constant.value);
}

#define weft_sub_const WEFT_LOCAL(weft_sub_const)
WEFT_INLINE weft_vector weft_sub_const(weft_vector value, weft_constant constant) {
  return value - weft_splat(constant.value);
}

#define weft_mul_const WEFT_LOCAL(weft_mul_const)
WEFT_INLINE weft_vector weft_mul_const(weft_vector value, weft_constant constant) {
  return value * weft_splat(constant.value);
}

#define weft_and_const WEFT_LOCAL(weft_and_const)
WEFT_INLINE weft_vector weft_and_const(weft_vector value, weft_constant constant) {
  return value & weft_splat(constant.value);
}

#define weft_or_const WEFT_LOCAL(weft_or_const)
WEFT_INLINE weft_vector weft_or_const(weft_vector value, weft_constant constant) {
  return value | weft_splat(constant.value);
}

#define weft_xor_const WEFT_LOCAL(weft_xor_const)
WEFT_INLINE weft_vector weft_xor_const(weft_vector value, weft_constant constant) {
  return value ^ weft_splat(constant.value);
}

#define weft_const_sub WEFT_LOCAL(weft_const_sub)
WEFT_INLINE weft_vector weft_const_sub(weft_vector value, weft_constant constant) {
  return weft_splat(constant.value) - value;
}

/* ---- Constants whose whole value matters ---- */

#define weft_nearest_pixel WEFT_LOCAL(weft_nearest_pixel)
WEFT_INLINE int64_t weft_nearest_pixel(int64_t value) {
  return weft_clamp(value, WEFT_PIXEL_MIN, WEFT_PIXEL_MAX);
}

#define weft_fits WEFT_LOCAL(weft_fits)
WEFT_INLINE bool weft_fits(int64_t value) {
  return weft_nearest_pixel(value) == value;
}

/* Each of the next three uses the nearest pixel, and then adds what that left out. */
#define weft_inf_const WEFT_LOCAL(weft_inf_const)
WEFT_INLINE weft_vector weft_inf_const(weft_vector value, weft_constant constant) {
  const int64_t nearest = weft_nearest_pixel(constant.value);
  const int64_t excess = weft_clamp(constant.value - nearest, INT64_MIN, 0);
  return weft_inf(value, weft_splat(nearest)) + weft_splat(excess);
}

#define weft_sup_const WEFT_LOCAL(weft_sup_const)
WEFT_INLINE weft_vector weft_sup_const(weft_vector value, weft_constant constant) {
  const int64_t nearest = weft_nearest_pixel(constant.value);
  const int64_t excess = weft_clamp(constant.value - nearest, 0, INT64_MAX);
  return weft_sup(value, weft_splat(nearest)) + weft_splat(excess);
}

#define weft_absdiff_const WEFT_LOCAL(weft_absdiff_const)
WEFT_INLINE weft_vector weft_absdiff_const(weft_vector value, weft_constant constant) {
  const int64_t nearest = weft_nearest_pixel(constant.value);
  const int64_t excess = weft_magnitude(constant.value - nearest);
  return weft_absdiff(value, weft_splat(nearest)) + weft_splat(excess);
}

/* Saturates for any addend, by first moving each pixel to where the sum fits. */
#define weft_add_clamped WEFT_LOCAL(weft_add_clamped)
WEFT_INLINE weft_vector weft_add_clamped(weft_vector value, int64_t addend) {
  const int64_t range = WEFT_PIXEL_MAX - WEFT_PIXEL_MIN;
  const int64_t bounded = weft_clamp(addend, -range, range);
  const weft_vector least = weft_splat(weft_nearest_pixel(WEFT_PIXEL_MIN - bounded));
  const weft_vector greatest = weft_splat(weft_nearest_pixel(WEFT_PIXEL_MAX - bounded));
  return weft_inf(weft_sup(value, least), greatest) + weft_splat(bounded);
}

#define weft_addsat_const WEFT_LOCAL(weft_addsat_const)
WEFT_INLINE weft_vector weft_addsat_const(weft_vector value, weft_constant constant) {
  const bool fits = weft_fits(constant.value);
  return WEFT_KNOWN(fits) ? weft_addsat(value, weft_splat(constant.value))
                          : weft_add_clamped(value, constant.value);
}

#define weft_subsat_const WEFT_LOCAL(weft_subsat_const)
WEFT_INLINE weft_vector weft_subsat_const(weft_vector value, weft_constant constant) {
  const bool fits = weft_fits(constant.value);
  return WEFT_KNOWN(fits) ? weft_subsat(value, weft_splat(constant.value))
                          : weft_add_clamped(value, -constant.value);
}

/* One comparison tests both bounds, once the lower has been moved to the least signed lane. */
#define weft_between WEFT_LOCAL(weft_between)
WEFT_INLINE weft_vector weft_between(weft_vector value, weft_constant lower, weft_constant upper) {
  const int64_t least = weft_clamp(lower.value, WEFT_PIXEL_MIN, INT64_MAX);
  const int64_t greatest = weft_clamp(upper.value, INT64_MIN, WEFT_PIXEL_MAX);
  const int64_t offset = (1 << (WEFT_BITS - 1)) - least;
  const weft_vector possible = weft_splat(-(int64_t)(least <= greatest));
  const bool is_open = WEFT_BITS == 16 && greatest == WEFT_PIXEL_MAX && least > WEFT_PIXEL_MIN;
  if (WEFT_KNOWN(is_open))
    return weft_greater(value, weft_splat(least - 1)) & possible;
  return ~weft_greater(value + weft_splat(offset), weft_splat(greatest + offset)) & possible;
}

#define weft_threshold WEFT_LOCAL(weft_threshold)
WEFT_INLINE weft_vector weft_threshold(weft_vector value, weft_constant lower, weft_constant upper,
                                       weft_constant binarize) {
  const weft_vector binary = weft_splat(-(int64_t)(binarize.value != 0));
  return weft_between(value, lower, upper) & weft_select(binary, weft_highest(), value);
}

/* replace_const of a binarized threshold, without making that. */
#define weft_replace_between WEFT_LOCAL(weft_replace_between)
WEFT_INLINE weft_vector weft_replace_between(weft_vector marker, weft_vector value,
                                             weft_constant lower, weft_constant upper,
                                             weft_constant constant) {
  const weft_vector between = weft_between(marker, lower, upper);
  return value & weft_select(between, weft_splat(-(int64_t)(constant.value == WEFT_PIXEL_MAX)),
                             weft_splat(-(int64_t)(constant.value == 0)));
}

#define weft_replace_const WEFT_LOCAL(weft_replace_const)
WEFT_INLINE weft_vector weft_replace_const(weft_vector marker, weft_vector value,
                                           weft_constant constant) {
  const weft_vector possible = weft_splat(-(int64_t)weft_fits(constant.value));
  return weft_equal(marker, weft_splat(constant.value)) & possible & value;
}

/* ---- The heart of the median ---- */

#define weft_least_of_three WEFT_LOCAL(weft_least_of_three)
WEFT_INLINE weft_vector weft_least_of_three(const weft_vector values[3]) {
  return weft_inf(weft_inf(values[0], values[1]), values[2]);
}

#define weft_middle_of_three WEFT_LOCAL(weft_middle_of_three)
WEFT_INLINE weft_vector weft_middle_of_three(const weft_vector values[3]) {
  return weft_sup(weft_inf(values[0], values[1]),
                  weft_inf(weft_sup(values[0], values[1]), values[2]));
}

#define weft_greatest_of_three WEFT_LOCAL(weft_greatest_of_three)
WEFT_INLINE weft_vector weft_greatest_of_three(const weft_vector values[3]) {
  return weft_sup(weft_sup(values[0], values[1]), values[2]);
}

/* Of three sorted triples: the middle of the greatest least, middle middle and least greatest. */
#define weft_middle_of_nine WEFT_LOCAL(weft_middle_of_nine)
WEFT_INLINE weft_vector weft_middle_of_nine(const weft_vector values[9]) {
  const weft_vector least[] = {weft_least_of_three(values), weft_least_of_three(values + 3),
                               weft_least_of_three(values + 6)};
  const weft_vector middle[] = {weft_middle_of_three(values), weft_middle_of_three(values + 3),
                                weft_middle_of_three(values + 6)};
  const weft_vector greatest[] = {weft_greatest_of_three(values),
                                  weft_greatest_of_three(values + 3),
                                  weft_greatest_of_three(values + 6)};
  const weft_vector rivals[] = {weft_greatest_of_three(least), weft_middle_of_three(middle),
                                weft_least_of_three(greatest)};
  return weft_middle_of_three(rivals);
}
