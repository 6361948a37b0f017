/* The atomic operations over a pixel's neighbours: erosion, dilation and the median. */
#include "runtime/freia/operation.h"

#include <freiaAtomicOp.h>

enum { KERNEL_SIZE = 9, STRIP_WIDTH = 512 };
enum grid { SQUARE, HEXAGONAL };

struct offset {
  int x, y;
};

struct neighbours {
  int count;
  struct offset offsets[KERNEL_SIZE];
};

/* Computes `out`, which is row y of the result. */
typedef void row_filter(struct area out, struct area in, ptrdiff_t y,
                        const struct neighbours *neighbours);

/* On the odd rows of a hexagonal grid, the lines above and below are mirrored. */
static struct neighbours select_neighbours(const int32_t *kernel, bool mirrored) {
  struct neighbours neighbours = {0};
  for (int i = 0; i < KERNEL_SIZE; i++) {
    const int x = i % 3 - 1, y = i / 3 - 1;
    if (kernel[i] != 0)
      neighbours.offsets[neighbours.count++] = (struct offset){mirrored && y != 0 ? -x : x, y};
  }
  return neighbours;
}

/* Folds each neighbour in turn into `out`, over the columns that have that neighbour. */
SPECIALISED void fold_neighbours(enum extremum which, struct area out, struct area in, ptrdiff_t y,
                                 const struct neighbours *neighbours, uint32_t bpp) {
  for (int i = 0; i < neighbours->count; i++) {
    const struct offset offset = neighbours->offsets[i];
    if (!contains(in, 0, y + offset.y))
      continue;
    unsigned char *restrict target = out.corner;
    const unsigned char *restrict source = row_of(in, y + offset.y);
    const ptrdiff_t end = out.width - (offset.x > 0);
    for (ptrdiff_t x = offset.x < 0; x < end; x++)
      store(target, x, extreme(which, load(target, x, bpp), load(source, x + offset.x, bpp)), bpp);
  }
}

static void erode_row(struct area out, struct area in, ptrdiff_t y,
                      const struct neighbours *neighbours) {
  weft_fill_area(out, greatest_pixel(out.bpp));
  BY_DEPTH(out.bpp, fold_neighbours, MINIMUM, out, in, y, neighbours);
}

static void dilate_row(struct area out, struct area in, ptrdiff_t y,
                       const struct neighbours *neighbours) {
  weft_fill_area(out, least_pixel(out.bpp));
  BY_DEPTH(out.bpp, fold_neighbours, MAXIMUM, out, in, y, neighbours);
}

/* An insertion sort of many columns side by side: sorted[rank][x]. */
SPECIALISED void insert_in_order(int16_t sorted[][STRIP_WIDTH], int count, struct area values,
                                 uint32_t bpp) {
  int16_t *greatest = sorted[count];
  for (ptrdiff_t x = 0; x < values.width; x++)
    greatest[x] = (int16_t)load(values.corner, x, bpp);
  for (int rank = 0; rank < count; rank++)
    for (ptrdiff_t x = 0; x < values.width; x++) {
      const int16_t old = sorted[rank][x], added = greatest[x];
      sorted[rank][x] = (int16_t)extreme(MINIMUM, old, added);
      greatest[x] = (int16_t)extreme(MAXIMUM, old, added);
    }
}

/* For columns that all have the same neighbours inside the area. */
SPECIALISED void median_strip(struct area out, struct area in, ptrdiff_t x, ptrdiff_t y,
                              ptrdiff_t width, const struct neighbours *neighbours, uint32_t bpp) {
  int16_t sorted[KERNEL_SIZE][STRIP_WIDTH];
  int count = 0;
  for (int i = 0; i < neighbours->count; i++) {
    const struct offset offset = neighbours->offsets[i];
    if (contains(in, x + offset.x, y + offset.y))
      insert_in_order(sorted, count++, part_of(in, x + offset.x, y + offset.y, width, 1), bpp);
  }
  for (ptrdiff_t i = 0; i < width; i++)
    store(out.corner, x + i, count > 0 ? sorted[count / 2][i] : 0, bpp);
}

/* The first and the last column lack neighbours, so each is a strip of its own. */
static void median_row(struct area out, struct area in, ptrdiff_t y,
                       const struct neighbours *neighbours) {
  const ptrdiff_t last = out.width - 1;
  for (ptrdiff_t x = 0, width; x <= last; x += width) {
    width = x == 0 || x == last ? 1 : smaller(last - x, STRIP_WIDTH);
    BY_DEPTH(out.bpp, median_strip, out, in, x, y, width, neighbours);
  }
}

static freia_status filter(const char *name, row_filter *filter_row, enum grid grid,
                           freia_data2d *out, const freia_data2d *in, const int32_t *kernel) {
  const freia_status status = begin_operation(name, SAME_SHAPE, kernel, IMAGES(out, in));
  if (status != FREIA_OK)
    return status;
  const struct neighbours by_parity[] = {select_neighbours(kernel, false),
                                         select_neighbours(kernel, grid == HEXAGONAL)};
  const struct area output = working_area(out);
  const struct input input = weft_hold_input(working_area(in), output, OTHER_PLACES);
  for (ptrdiff_t y = 0; y < output.height; y++)
    filter_row(part_of(output, 0, y, output.width, 1), input.area, y, &by_parity[y % 2]);
  weft_release_input(input);
  return FREIA_OK;
}

freia_status freia_aipo_erode_8c(freia_data2d *out, const freia_data2d *in, const int32_t *kernel) {
  return filter(__func__, erode_row, SQUARE, out, in, kernel);
}

freia_status freia_aipo_dilate_8c(freia_data2d *out, const freia_data2d *in,
                                  const int32_t *kernel) {
  return filter(__func__, dilate_row, SQUARE, out, in, kernel);
}

freia_status freia_aipo_erode_6c(freia_data2d *out, const freia_data2d *in, const int32_t *kernel) {
  return filter(__func__, erode_row, HEXAGONAL, out, in, kernel);
}

freia_status freia_aipo_dilate_6c(freia_data2d *out, const freia_data2d *in,
                                  const int32_t *kernel) {
  return filter(__func__, dilate_row, HEXAGONAL, out, in, kernel);
}

freia_status freia_aipo_median_8c(freia_data2d *out, const freia_data2d *in,
                                  const int32_t *kernel) {
  return filter(__func__, median_row, SQUARE, out, in, kernel);
}
