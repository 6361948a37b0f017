/* The atomic operations that reduce an area to a number, and the correlation built from one. */
#include "runtime/freia/failure.h"
#include "runtime/freia/operation.h"

#include <freiaAtomicOp.h>

/* ---- Extrema ---- */

SPECIALISED int32_t fold_pixels(enum extremum which, struct area area, uint32_t bpp) {
  int32_t best = load(area.corner, 0, bpp);
  for (ptrdiff_t y = 0; y < area.height; y++)
    for (ptrdiff_t x = 0; x < area.width; x++)
      best = extreme(which, best, load(row_of(area, y), x, bpp));
  return best;
}

static int32_t extreme_of(struct area area, enum extremum which) {
  return which == MINIMUM ? BY_DEPTH(area.bpp, fold_pixels, MINIMUM, area)
                          : BY_DEPTH(area.bpp, fold_pixels, MAXIMUM, area);
}

static void find_first(struct area area, int32_t value, uint32_t *column, uint32_t *row) {
  for (ptrdiff_t y = 0; y < area.height; y++)
    for (ptrdiff_t x = 0; x < area.width; x++)
      if (load(row_of(area, y), x, area.bpp) == value) {
        *column = (uint32_t)x;
        *row = (uint32_t)y;
        return;
      }
}

static freia_status measure_extreme(const char *name, enum extremum which, const freia_data2d *in,
                                    int32_t *result) {
  const freia_status status = begin_operation(name, ANY_SHAPE, result, IMAGES(in));
  if (status == FREIA_OK)
    *result = extreme_of(working_area(in), which);
  return status;
}

static freia_status locate_extreme(const char *name, enum extremum which, const freia_data2d *in,
                                   int32_t *result, uint32_t *x, uint32_t *y) {
  const freia_status status = begin_operation(name, ANY_SHAPE, result && x && y, IMAGES(in));
  if (status != FREIA_OK)
    return status;
  const struct area area = working_area(in);
  const int32_t value = extreme_of(area, which);
  uint32_t column = 0, row = 0;
  find_first(area, value, &column, &row);
  /* In the parameters' order, as in a region, since the pointers may be equal. */
  *result = value;
  *x = column;
  *y = row;
  return FREIA_OK;
}

freia_status freia_aipo_global_min(const freia_data2d *in, int32_t *result) {
  return measure_extreme(__func__, MINIMUM, in, result);
}

freia_status freia_aipo_global_max(const freia_data2d *in, int32_t *result) {
  return measure_extreme(__func__, MAXIMUM, in, result);
}

freia_status freia_aipo_global_min_coord(const freia_data2d *in, int32_t *result, uint32_t *x,
                                         uint32_t *y) {
  return locate_extreme(__func__, MINIMUM, in, result, x, y);
}

freia_status freia_aipo_global_max_coord(const freia_data2d *in, int32_t *result, uint32_t *x,
                                         uint32_t *y) {
  return locate_extreme(__func__, MAXIMUM, in, result, x, y);
}

/* ---- Sums, which wrap at 32 bits ---- */

SPECIALISED uint32_t volume(struct area area, uint32_t bpp) {
  uint32_t sum = 0;
  for (ptrdiff_t y = 0; y < area.height; y++)
    for (ptrdiff_t x = 0; x < area.width; x++)
      sum += (uint32_t)load(row_of(area, y), x, bpp);
  return sum;
}

/* The volume of absdiff(a, b), so each difference is wrapped to a pixel first. */
SPECIALISED uint32_t sum_differences(struct area a, struct area b, uint32_t bpp) {
  uint32_t sum = 0;
  for (ptrdiff_t y = 0; y < a.height; y++)
    for (ptrdiff_t x = 0; x < a.width; x++)
      sum += (uint32_t)wrap(distance(load(row_of(a, y), x, bpp), load(row_of(b, y), x, bpp)), bpp);
  return sum;
}

freia_status freia_aipo_global_vol(const freia_data2d *in, int32_t *result) {
  const freia_status status = begin_operation(__func__, ANY_SHAPE, result, IMAGES(in));
  if (status == FREIA_OK)
    *result = (int32_t)BY_DEPTH(in->bpp, volume, working_area(in));
  return status;
}

freia_status freia_aipo_global_sad(const freia_data2d *a, const freia_data2d *b, uint32_t *result) {
  const freia_status status = begin_operation(__func__, SAME_SHAPE, result, IMAGES(a, b));
  if (status == FREIA_OK)
    *result = BY_DEPTH(a->bpp, sum_differences, working_area(a), working_area(b));
  return status;
}

/* ---- Correlation ---- */

static void correlate(struct area out, struct area pattern, struct area reference) {
  for (ptrdiff_t y = 0; y < out.height; y++)
    for (ptrdiff_t x = 0; x < out.width; x++) {
      const struct area shifted = part_of(reference, x, y, pattern.width, pattern.height);
      const int64_t sum = BY_DEPTH(out.bpp, sum_differences, pattern, shifted);
      store(row_of(out, y), x, sum / (pattern.width * pattern.height), out.bpp);
    }
}

freia_status freia_aipo_fast_correlation(freia_data2d *out, const freia_data2d *in,
                                         const freia_data2d *reference, uint32_t horizon) {
  const freia_status status =
      begin_operation(__func__, SAME_DEPTH, true, IMAGES(out, in, reference));
  if (status != FREIA_OK)
    return status;
  const size_t margin = 2 * (size_t)horizon;
  if (out->widthWa != margin + 1 || out->heightWa != margin + 1 ||
      reference->widthWa != in->widthWa + margin || reference->heightWa != in->heightWa + margin)
    return FAIL(FREIA_SIZE_ERROR, __func__, "the output must be %zux%zu, and the reference %zux%zu",
                margin + 1, margin + 1, in->widthWa + margin, in->heightWa + margin);
  const struct area output = working_area(out);
  const struct input pattern = weft_hold_input(working_area(in), output, OTHER_PLACES);
  const struct input searched = weft_hold_input(working_area(reference), output, OTHER_PLACES);
  correlate(output, pattern.area, searched.area);
  weft_release_input(pattern);
  weft_release_input(searched);
  return FREIA_OK;
}
