/* One row of a convolution, in the narrowest lanes that hold its sums.
 *
 * Pixels of 16 bits are often small, so a row is first made in 16-bit lanes while the bits of its
 * pixels are collected, and made again in 32-bit lanes only if those were too many. Terms on rows
 * outside the area are dropped. The columns near each end, whose divisors differ, are then made
 * again one by one. */
#include "runtime/image/convolution_passes.h"

#include <weft/variant.h>

#define ROWS_BEFORE_RETRY 15 /* after pixels that were too large for 16-bit lanes */

#ifdef WEFT_VARIANT
#if WEFT_BITS == 16
#define half_vector WEFT_LOCAL(half_vector)
#define signed_sums WEFT_LOCAL(signed_sums)
#define short_sum WEFT_LOCAL(short_sum)
#define short_passes WEFT_LOCAL(short_passes)
#define column_sum WEFT_LOCAL(column_sum)
#define mean_of_box WEFT_LOCAL(mean_of_box)
#define long_sum WEFT_LOCAL(long_sum)
#define long_quotient WEFT_LOCAL(long_quotient)
#define long_last_pass WEFT_LOCAL(long_last_pass)
#define long_passes WEFT_LOCAL(long_passes)
#define try_short_lanes WEFT_LOCAL(try_short_lanes)

/* ---- In 16-bit lanes ---- */

WEFT_INLINE weft_vector short_sum(struct sum sum, ptrdiff_t x, weft_vector *bits) {
  weft_vector total = weft_splat(0);
  for (size_t index = 0; index < sum.count; index++) {
    const weft_vector value = weft_at(sum.operands[index].pixels, x);
    *bits |= value;
    total += value * weft_splat(sum.operands[index].weight);
  }
  return total;
}

/* Returns the bits of the pixels that it read. */
WEFT_INLINE weft_vector short_passes(const struct weft_row *row, struct passes passes) {
  weft_pixel *const output = weft_output(row, 0);
  const weft_constant divisor = weft_prepare_divisor(divisor_of(&passes.last));
  weft_vector bits = weft_splat(0);
  weft_vector last_bits = weft_splat(0);
  if (passes.between)
    WEFT_EACH_VECTOR (row, x)
      weft_put(passes.between, x, short_sum(passes.first, x, &bits));
  WEFT_EACH_VECTOR (row, x)
    weft_put(output, x, weft_div_const(short_sum(passes.last, x, &last_bits), divisor));
  return passes.between ? bits : last_bits;
}

/* ---- The 3x3 mean, in one pass and 16-bit lanes ---- */

/* Saturating keeps a sum that overflows from passing for a small one. */
WEFT_INLINE weft_vector column_sum(const weft_pixel *const rows[3], ptrdiff_t x,
                                   weft_vector *bits) {
  const weft_vector upper = weft_addsat(weft_at(rows[0], x), weft_at(rows[1], x));
  const weft_vector sum = weft_addsat(upper, weft_at(rows[2], x));
  *bits |= upper | sum;
  return sum;
}

/* For an inner row that is longer than a vector. False if its column sums are too large. */
WEFT_INLINE bool mean_of_box(const struct weft_row *row) {
  enum { NINTH = 7282, SIXTH = 10923 }; /* of 65536, rounded up: exact for sums below 32768 */
  const weft_pixel *const rows[] = {weft_tap(row, 0), weft_tap(row, 1), weft_tap(row, 2)};
  weft_pixel *const output = weft_output(row, 0);
  const ptrdiff_t last = row->width - WEFT_LANES;
  const weft_vector zero = weft_splat(0);
  weft_vector bits = zero;
  weft_vector scale = weft_select(weft_lanes_except(1), weft_splat(NINTH), weft_splat(SIXTH));
  weft_vector sums = column_sum(rows, 0, &bits);
  weft_vector before = weft_slide(zero, sums).before_second;
  ptrdiff_t x = 0;
  for (; x + WEFT_LANES <= last; x += WEFT_LANES) {
    const weft_vector next = column_sum(rows, x + WEFT_LANES, &bits);
    const weft_seam seam = weft_slide(sums, next);
    weft_put(output, x, weft_multiply_high(before + sums + seam.after_first, scale));
    scale = weft_splat(NINTH);
    before = seam.before_second;
    sums = next;
  }
  if (x < last) {
    weft_put(output, x, weft_multiply_high(before + sums + column_sum(rows, x + 1, &bits), scale));
    before = column_sum(rows, last - 1, &bits);
    sums = column_sum(rows, last, &bits);
  }
  scale = weft_select(weft_lanes_except(-1), weft_splat(NINTH), weft_splat(SIXTH));
  weft_put(output, last,
           weft_multiply_high(before + sums + weft_slide(sums, zero).after_first, scale));
  return !weft_any(bits >> 13);
}

/* ---- In 32-bit lanes, half a vector of pixels at a time ---- */

typedef int16_t half_vector __attribute__((vector_size(WEFT_LANES), aligned(1), may_alias));
typedef int32_t signed_sums __attribute__((vector_size(WEFT_VECTOR_BYTES)));

WEFT_INLINE weft_sums long_sum(struct sum sum, size_t element_bytes, ptrdiff_t x) {
  weft_sums total = {0};
  for (size_t index = 0; index < sum.count; index++) {
    const unsigned char *const elements = sum.operands[index].pixels + x * (ptrdiff_t)element_bytes;
    const weft_sums value =
        element_bytes == sizeof(int32_t)
            ? (weft_sums)weft_at(elements, 0)
            : (weft_sums) __builtin_convertvector(*(const half_vector *)elements, signed_sums);
    total += value * (uint32_t)sum.operands[index].weight;
  }
  return total;
}

/* The method of weft_prepare_divisor(), at twice the width. */
WEFT_INLINE weft_sums long_quotient(weft_sums total, int32_t divisor, uint64_t multiplier,
                                    int shift) {
  const weft_sums sign = (weft_sums)((signed_sums)total >> 31);
  const weft_sums negative = sign ^ (uint32_t)(divisor < 0 ? -1 : 0);
  const weft_products pairs = (weft_products)((total ^ sign) - sign + 1);
  const weft_products multipliers = (weft_products){0} + multiplier;
  const weft_products even = weft_multiply_wide(pairs, multipliers) >> 32;
  const weft_products odd = weft_multiply_wide(pairs >> 32, multipliers) & ~(uint64_t)UINT32_MAX;
  return (((weft_sums)(even | odd) >> shift) ^ negative) - negative;
}

WEFT_INLINE void long_last_pass(const struct weft_row *row, struct sum sum, size_t element_bytes) {
  weft_pixel *const output = weft_output(row, 0);
  const int32_t divisor = divisor_of(&sum);
  const uint32_t magnitude = (uint32_t)weft_magnitude(divisor);
  const int shift = 31 - __builtin_clz(magnitude);
  const uint64_t multiplier = ((UINT64_C(1) << (32 + shift)) - 1) / magnitude;
  WEFT_EACH_VECTOR (row, x) {
    for (ptrdiff_t half = x; half < x + WEFT_LANES; half += WEFT_LANES / 2) {
      const weft_sums total = long_sum(sum, element_bytes, half);
      *(half_vector *)(output + half) = __builtin_convertvector(
          (signed_sums)long_quotient(total, divisor, multiplier, shift), half_vector);
    }
  }
}

WEFT_INLINE void long_passes(const struct weft_row *row, struct passes passes) {
  if (!passes.between) {
    long_last_pass(row, passes.last, sizeof(int16_t));
    return;
  }
  WEFT_EACH_VECTOR (row, x)
    for (ptrdiff_t half = x; half < x + WEFT_LANES; half += WEFT_LANES / 2)
      weft_put(passes.between, 2 * half,
               (weft_vector)long_sum(passes.first, sizeof(int16_t), half));
  long_last_pass(row, passes.last, sizeof(int32_t));
}

/* False if the pixels were too large, and the row must be made again. */
WEFT_INLINE bool try_short_lanes(const struct weft_row *row,
                                 const struct convolution *convolution) {
  const bool is_inner = row->number > 0 && row->number + 1 < row->height;
  if (convolution->is_box && is_inner && row->width > WEFT_LANES)
    return mean_of_box(row);
  const struct passes passes = find_passes(row, sizeof(int16_t));
  const weft_vector bits = short_passes(row, passes);
  const weft_vector inside =
      weft_lanes_except(row->width < WEFT_LANES ? row->width - WEFT_LANES : 0);
  if (weft_any(bits & inside & ~weft_splat(convolution->small_bits)))
    return false;
  convolve_ends(row, &passes, convolution->reach);
  return true;
}

/* The memo counts the rows still to be made without trying 16-bit lanes. */
WEFT_KERNEL(convolve) {
  const struct convolution *const convolution = row->details;
  if (row->memo > 0) {
    row->memo--;
  } else if (convolution->small_bits != 0) {
    if (try_short_lanes(row, convolution))
      return;
    row->memo = ROWS_BEFORE_RETRY;
  }
  const struct passes passes = find_passes(row, sizeof(int32_t));
  if (convolution->fits_32_bits)
    long_passes(row, passes);
  convolve_ends(row, &passes, convolution->fits_32_bits ? convolution->reach : row->width);
}

#endif
#include "runtime/image/convolution_kernel.c"
#else

weft_kernel_function *const weft_convolution_variants[] = WEFT_VARIANT_TABLE(convolve, 16, 16);

#endif
