/* Masks, at one bit a pixel.
 *
 * A row is cut into as many segments as a lane has bits for, and bit k of each lane is a pixel of
 * segment k. A pixel's neighbours are then in the neighbouring lanes, as in any row, so windows are
 * the same loops over a shorter row, with `and` and `or`. Each segment has a halo of its
 * neighbours' pixels, as wide as all the windows reach, which takes whatever comes from beyond the
 * ends. */
#ifndef WEFT_VECTOR_PACKING_H
#define WEFT_VECTOR_PACKING_H

#include <weft/row.h>

/* In pixels. Lane x of segment k is the row's pixel k * segment - halo + x. */
struct weft_packing {
  ptrdiff_t segment, halo, width;
};

/* The sign bit of a 16-bit lane is left out, so that the least pixel is all 0 and the greatest
 * all 1. */
static inline int weft_segment_count(uint32_t depth) {
  return depth == 8 ? 8 : 15;
}

/* A row that packing would not shorten is one segment, whose ends are the row's own. */
static inline struct weft_packing weft_packing(ptrdiff_t width, int32_t reach, uint32_t depth,
                                               ptrdiff_t lanes) {
  const ptrdiff_t block = weft_segment_count(depth) * lanes;
  const ptrdiff_t segment = (width + block - 1) / block * lanes;
  const ptrdiff_t halo = (reach + lanes - 1) / lanes * lanes;
  const struct weft_packing packed = {segment, halo, segment + 2 * halo};
  const struct weft_packing whole = {(width + lanes - 1) / lanes * lanes, 0, width};
  return packed.width < width ? packed : whole;
}

/* Starts a kernel all of whose lines are packed. */
#define WEFT_PACKED(row, reach)                                                                    \
  struct weft_row weft_packed_row = *(row);                                                        \
  weft_packed_row.width = weft_packing((row)->width, reach, WEFT_BITS, WEFT_LANES).width;          \
  (row) = &weft_packed_row

#endif
