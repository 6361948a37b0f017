/* The scalar part of a convolution's kernel: the operands of a row, and its ends. */
#ifndef WEFT_RUNTIME_CONVOLUTION_PASSES_H
#define WEFT_RUNTIME_CONVOLUTION_PASSES_H

#include "runtime/image/convolution.h"

#include <string.h>
#include <weft/row.h>

/* A weighted sum of rows. */
struct sum {
  const struct operand *operands;
  size_t count;
  size_t element_bytes; /* of those rows: 2, or 4 for sums */
  int64_t weight;       /* of all the pixels that go into it */
};

/* The row's one or two sums: the last reads `between`, which the first makes. */
struct passes {
  struct sum first, last;
  unsigned char *between; /* NULL if the weights are not separable */
};

static inline struct sum sum_of_taps(const struct weft_row *row, struct terms terms) {
  struct operand *const operands = row->workspace;
  struct sum sum = {operands, 0, sizeof(int16_t), 0};
  for (const struct term *term = terms.items; term < terms.items + terms.count; term++) {
    if ((uint64_t)((int64_t)row->number + term->down) >= (uint64_t)row->height)
      continue;
    const unsigned char *const pixels = weft_tap(row, term->tap);
    operands[sum.count++] =
        (struct operand){pixels + 2 * (ptrdiff_t)term->right, term->right, term->weight};
    sum.weight += term->weight;
  }
  return sum;
}

static inline struct passes find_passes(const struct weft_row *row, size_t sum_bytes) {
  const struct convolution *const convolution = row->details;
  if (convolution->vertical.count == 0)
    return (struct passes){.first.weight = 1, .last = sum_of_taps(row, convolution->final)};
  struct operand *const operands = (struct operand *)row->workspace + convolution->vertical.count;
  struct passes passes = {sum_of_taps(row, convolution->vertical),
                          {operands, convolution->final.count, sum_bytes, 0},
                          (unsigned char *)row->workspace + convolution->sums_offset};
  for (size_t index = 0; index < convolution->final.count; index++) {
    const struct term term = convolution->final.items[index];
    operands[index] = (struct operand){passes.between + term.right * (ptrdiff_t)sum_bytes,
                                       term.right, term.weight};
    passes.last.weight += term.weight * passes.first.weight;
  }
  return passes;
}

static inline int64_t element_at(const unsigned char *elements, ptrdiff_t x, size_t bytes) {
  int16_t narrow;
  int32_t wide;
  if (bytes == sizeof narrow) {
    memcpy(&narrow, elements + x * (ptrdiff_t)sizeof narrow, sizeof narrow);
    return narrow;
  }
  memcpy(&wide, elements + x * (ptrdiff_t)sizeof wide, sizeof wide);
  return wide;
}

static inline void convolve_pixel(const struct weft_row *row, const struct passes *passes,
                                  ptrdiff_t x) {
  const struct sum *const sum = &passes->last;
  int64_t total = 0;
  int64_t weight = 0;
  for (const struct operand *operand = sum->operands; operand < sum->operands + sum->count;
       operand++) {
    if ((size_t)(x + operand->right) < (size_t)row->width) {
      total += operand->weight * element_at(operand->pixels, x, sum->element_bytes);
      weight += operand->weight;
    }
  }
  weight *= passes->first.weight;
  const int16_t pixel = (int16_t)(weight == 0 ? total : total / weight);
  memcpy((char *)weft_output(row, 0) + x * (ptrdiff_t)sizeof pixel, &pixel, sizeof pixel);
}

/* Makes the columns that are less than `reach` from an end. */
static inline void convolve_ends(const struct weft_row *row, const struct passes *passes,
                                 ptrdiff_t reach) {
  for (ptrdiff_t x = 0; x < reach && 2 * x < row->width; x++) {
    convolve_pixel(row, passes, x);
    convolve_pixel(row, passes, row->width - 1 - x);
  }
}

static inline int32_t divisor_of(const struct sum *sum) {
  return sum->weight == 0 ? 1 : (int32_t)sum->weight;
}

#endif
