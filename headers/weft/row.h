/* What libweft hands to a kernel for each row that it makes. */
#ifndef WEFT_ROW_H
#define WEFT_ROW_H

#include <stddef.h>
#include <stdint.h>

enum { WEFT_WIDEST_VECTOR = 64 }; /* in bytes */

/* A walk down the rows of a line. Kernels read only `pixels`, which is column 0. */
struct weft_cursor {
  unsigned char *pixels;
  ptrdiff_t stride;
  unsigned char *ring_start, *ring_end;
};

/* A measure so far, lane by lane: its lanes are combined only when a band ends. */
union weft_lanes {
  uint8_t bytes[WEFT_WIDEST_VECTOR];
  int16_t words[WEFT_WIDEST_VECTOR / 2];
  uint32_t sums[WEFT_WIDEST_VECTOR / 4];
};

/* No output overlaps a tap. A row that is shorter than a vector has room for a whole one. */
struct weft_row {
  struct weft_cursor *taps, *outputs;
  const int32_t *scalars;
  union weft_lanes *measures;
  ptrdiff_t width;
  int32_t number, height; /* the row is this one, counted from 0, of so many */

  /* For libweft's own kernels. */
  const void *details;
  void *workspace; /* good for one call */
  int32_t memo;    /* kept from row to row; starts as 0 */
  int32_t band;
};

static inline const void *weft_tap(const struct weft_row *row, int index) {
  return row->taps[index].pixels;
}

static inline void *weft_output(const struct weft_row *row, int index) {
  return row->outputs[index].pixels;
}

static inline int32_t weft_scalar(const struct weft_row *row, int index) {
  return row->scalars[index];
}

/* 1 on even rows and -1 on odd ones, for the hexagonal grid. */
static inline ptrdiff_t weft_mirror(const struct weft_row *row) {
  return 1 - 2 * (ptrdiff_t)(row->number & 1);
}

#endif
