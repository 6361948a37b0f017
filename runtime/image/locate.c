/* The first place of the least or greatest pixel. A row is searched only if it beats all before. */
#include "runtime/image/measures.h"

#include <weft/variant.h>

/* A band's measure holds these in its sums. */
#define VALUE 0
#define COLUMN 1
#define ROW 2

#ifdef WEFT_VARIANT
#define first_column_of WEFT_LOCAL(first_column_of)

WEFT_INLINE ptrdiff_t first_column_of(const weft_pixel *pixels, ptrdiff_t width, int32_t value) {
  ptrdiff_t x = 0;
  while (x + WEFT_LANES <= width && !weft_any(weft_equal(weft_at(pixels, x), weft_splat(value))))
    x += WEFT_LANES;
  while (pixels[x] != value)
    x++;
  return x;
}

/* Complementing reverses the order of pixels, so the scalar, -1 or 0, makes a maximum a minimum. */
WEFT_KERNEL(locate) {
  const weft_pixel *const source = weft_tap(row, 0);
  const weft_vector flip = weft_splat(weft_scalar(row, 0));
  uint32_t *const best = row->measures->sums;
  weft_total least = weft_minimum_start();
  WEFT_EACH_VECTOR (row, x)
    least = weft_minimum_add(least, weft_at(source, x) ^ flip, WEFT_FRESH(x));

  const weft_vector record = weft_splat(best[VALUE]) ^ flip;
  const bool has_record = row->memo;
  if (has_record && !weft_any(weft_inf(least, record) ^ record))
    return;
  weft_pixel lowest = WEFT_PIXEL_MAX;
  for (int lane = 0; lane < WEFT_LANES; lane++)
    if ((weft_pixel)least[lane] < lowest)
      lowest = (weft_pixel)least[lane];
  const int32_t value = (weft_pixel)(lowest ^ flip[0]);
  best[VALUE] = (uint32_t)value;
  best[COLUMN] = (uint32_t)first_column_of(source, row->width, value);
  best[ROW] = (uint32_t)row->number;
  row->memo = true;
}

#include "runtime/image/locate.c"
#else

static void gather_places(const struct step *step, struct band_measures bands) {
  const int32_t flip = step->scalars[0];
  const uint32_t *best = weft_measures_of_band(bands, 0)->sums;
  for (size_t band = 1; band < bands.count; band++) {
    const uint32_t *const other = weft_measures_of_band(bands, band)->sums;
    if (((int32_t)other[VALUE] ^ flip) < ((int32_t)best[VALUE] ^ flip))
      best = other;
  }
  for (int index = VALUE; index <= ROW; index++)
    step->results[0][index] = (int32_t)best[index];
}

void weft_locate(struct weft_stage *stage, weft_line source, enum weft_measure extreme,
                 int32_t results[3]) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(locate);
  static const struct weft_tap own_pixel = {0};
  static const enum weft_measure measure = WEFT_MINIMUM;
  static const struct weft_kernel kernel = {.variants = variants,
                                            .input_count = 1,
                                            .tap_count = 1,
                                            .scalar_count = 1,
                                            .measure_count = 1,
                                            .taps = &own_pixel,
                                            .measures = &measure};
  const struct line *const line = weft_numbered_line(stage, source);
  const int32_t flip = extreme == WEFT_MAXIMUM ? -1 : 0;
  if (!line)
    return;
  weft_step(stage, &kernel, line->depth, &source, &flip, &results);
  if (!stage->run->failed)
    stage->last_step->gather = gather_places;
}

#endif
