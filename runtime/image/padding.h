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

/* Rounds `bytes` up to the padding unit. */
static inline void weft_fill(unsigned char *start, size_t bytes, uint16_t pattern) {
  typedef uint16_t piece __attribute__((vector_size(PADDING_UNIT)));
  const piece repeated = (piece){0} + pattern;
  for (size_t done = 0; done < bytes; done += PADDING_UNIT)
    memcpy(start + done, &repeated, PADDING_UNIT);
}

static inline void weft_pad_row(const struct line *line, unsigned char *pixels, size_t width) {
  const size_t pixel = weft_pixel_bytes(line->depth);
  const size_t before = weft_round_up((size_t)line->left * pixel, PADDING_UNIT);
  unsigned char *const end = pixels + width * pixel;
  const bool nearest = line->border == WEFT_NEAREST;
  const uint16_t constant = weft_border_pattern(line->border, line->depth);
  weft_fill(pixels - before, before, nearest ? weft_pixel_pattern(pixels, line->depth) : constant);
  weft_fill(end, (size_t)line->right * pixel,
            nearest ? weft_pixel_pattern(end - pixel, line->depth) : constant);
}

#endif
