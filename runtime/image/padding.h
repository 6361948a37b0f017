/* Writes what kernels find beyond the ends of a row. */
#ifndef WEFT_RUNTIME_PADDING_H
#define WEFT_RUNTIME_PADDING_H

#include "runtime/image/plan.h"

#include <string.h>

/* Two bytes that, repeated, make a run of one pixel. */
static inline uint16_t weft_border_pattern(enum weft_border border, uint32_t depth) {
  if (depth == 8)
    return border == WEFT_LOWEST ? 0 : UINT16_MAX;
  return border == WEFT_LOWEST ? (uint16_t)INT16_MIN : INT16_MAX;
}

static inline uint16_t weft_pixel_pattern(const unsigned char *pixel, uint32_t depth) {
  uint16_t pattern = (uint16_t)(*pixel * 0x0101);
  if (depth == 16)
    memcpy(&pattern, pixel, sizeof pattern);
  return pattern;
}

/* Rounds `bytes` up to the padding unit, and writes at least one. */
static inline void weft_fill(unsigned char *start, size_t bytes, uint16_t pattern) {
  typedef uint16_t piece __attribute__((vector_size(PADDING_UNIT)));
  const piece repeated = (piece){0} + pattern;
  memcpy(start, &repeated, PADDING_UNIT);
  for (size_t done = PADDING_UNIT; __builtin_expect(done < bytes, 0); done += PADDING_UNIT)
    memcpy(start + done, &repeated, PADDING_UNIT);
}

/* What it takes to pad a row of a line, worked out once. Sizes are in bytes. */
struct padding {
  const struct weft_cursor *cursor;
  size_t before, row, after;
  uint32_t depth;
  bool nearest;
  uint16_t pattern; /* unless nearest */
};

static inline size_t weft_padding_bytes(int32_t pixels, uint32_t depth) {
  return weft_round_up((size_t)pixels * weft_pixel_bytes(depth), PADDING_UNIT);
}

static inline struct padding weft_padding_of(const struct line *line, ptrdiff_t width,
                                             const struct weft_cursor *cursor) {
  return (struct padding){.cursor = cursor,
                          .before = weft_padding_bytes(line->left, line->depth),
                          .row = (size_t)width * weft_pixel_bytes(line->depth),
                          .after = weft_padding_bytes(line->right, line->depth),
                          .depth = line->depth,
                          .nearest = line->border == WEFT_NEAREST,
                          .pattern = weft_border_pattern(line->border, line->depth)};
}

static inline void weft_pad_row(const struct padding *padding) {
  const struct padding own = *padding; /* which the stores cannot change */
  unsigned char *const start = own.cursor->pixels;
  unsigned char *const end = start + own.row;
  uint16_t first = own.pattern;
  uint16_t last = own.pattern;
  if (own.nearest) {
    first = weft_pixel_pattern(start, own.depth);
    last = weft_pixel_pattern(end - weft_pixel_bytes(own.depth), own.depth);
  }
  if (own.before > 0)
    weft_fill(start - own.before, own.before, first);
  if (own.after > 0)
    weft_fill(end, own.after, last);
}

#endif
