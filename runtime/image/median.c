/* The median of any selection of a 3x3 square.
 *
 * Element n / 2 of n values is the middle one of nine, once lowest and highest pixels have been
 * added to them in the right numbers. So one network serves every selection, and every border. */
#include "runtime/image/graph.h"

#include <weft/variant.h>

#ifdef WEFT_VARIANT
#define nine_values WEFT_LOCAL(nine_values)
#define find_values WEFT_LOCAL(find_values)
#define middle_of_nine WEFT_LOCAL(middle_of_nine)

/* Value i of column x is at sources[i] + (x & moves[i]); the added ones do not move. */
typedef struct {
  const weft_pixel *sources[9];
  ptrdiff_t moves[9];
} nine_values;

/* The values for pixels whose neighbours reach from column offset `left` to `right`. `fillers` are
 * vectors of the lowest pixel, the highest, and zero. */
WEFT_INLINE nine_values find_values(const struct weft_row *row, int left, int right,
                                    const weft_vector fillers[3]) {
  nine_values values;
  int count = 0;
  for (int down = row->number > 0 ? -1 : 0; down <= (row->number + 1 < row->height); down++) {
    for (int column = left; column <= right; column++) {
      if (weft_scalar(row, 4 + 3 * down + column) != 0) {
        values.sources[count] = (const weft_pixel *)weft_tap(row, down + 1) + column;
        values.moves[count++] = -1;
      }
    }
  }
  for (int index = count; index < 9; index++) {
    const int filler = count == 0 ? 2 : index - count >= 4 - count / 2;
    values.sources[index] = (const weft_pixel *)&fillers[filler];
    values.moves[index] = 0;
  }
  return values;
}

WEFT_INLINE weft_vector middle_of_nine(const nine_values *values, ptrdiff_t x) {
  weft_vector vectors[9];
#pragma GCC unroll 9
  for (int index = 0; index < 9; index++)
    vectors[index] = weft_at(values->sources[index], x & values->moves[index]);
  return weft_middle_of_nine(vectors);
}

WEFT_KERNEL(median) {
  const weft_vector fillers[] = {weft_lowest(), weft_highest(), weft_splat(0)};
  weft_pixel *const output = weft_output(row, 0);
  const nine_values inner = find_values(row, -1, 1, fillers);
  WEFT_EACH_VECTOR (row, x)
    weft_put(output, x, middle_of_nine(&inner, x));

  /* The first and last pixels have fewer neighbours. */
  const ptrdiff_t last = row->width - 1;
  const ptrdiff_t start = last < WEFT_LANES ? 0 : row->width - WEFT_LANES;
  const nine_values at_first = find_values(row, 0, last > 0, fillers);
  const nine_values at_last = find_values(row, -(last > 0), 0, fillers);
  output[0] = (weft_pixel)middle_of_nine(&at_first, 0)[0];
  output[last] = (weft_pixel)middle_of_nine(&at_last, start)[last - start];
}

#include "runtime/image/median.c"
#else

weft_line weft_median(struct weft_stage *stage, weft_line source, const int32_t neighbours[9]) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(median);
  static const struct weft_tap taps[] = {
      {0, -1, 1, 1, WEFT_NEAREST}, {0, 0, 1, 1, WEFT_NEAREST}, {0, 1, 1, 1, WEFT_NEAREST}};
  static const struct weft_kernel kernel = {.variants = variants,
                                            .input_count = 1,
                                            .tap_count = 3,
                                            .scalar_count = 9,
                                            .output_count = 1,
                                            .taps = taps};
  const struct line *const line = weft_numbered_line(stage, source);
  return line ? weft_step(stage, &kernel, line->depth, &source, neighbours, NULL) : 0;
}

#endif
