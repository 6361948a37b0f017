/* Rectangles of pixels, and arithmetic at either depth.
 *
 * A loop over pixels is written once, as a SPECIALISED function whose last parameter is the depth.
 * BY_DEPTH calls it with a constant, so the compiler makes and vectorises one copy for each. */
#ifndef WEFT_FREIA_AREA_H
#define WEFT_FREIA_AREA_H

#include <freiaCommonTypes.h>
#include <string.h>

#define SPECIALISED static inline __attribute__((always_inline))
#define BY_DEPTH(bpp, function, ...)                                                               \
  ((bpp) == 8 ? function(__VA_ARGS__, 8) : function(__VA_ARGS__, 16))

/* Loops take it by value: a store to a pixel might change one behind a pointer, as far as the
 * compiler knows, and that would keep it from vectorising. */
struct area {
  unsigned char *corner;
  ptrdiff_t stride; /* in bytes */
  ptrdiff_t width, height;
  uint32_t bpp;
};

/* FREIA_OK if the image has pixels, a depth and a working area that make sense; else it complains
 * in the name of `caller`. */
freia_status weft_check_image(const char *caller, const freia_data2d *image);

/* Copies between areas of one size that do not overlap, wrapping to the target's depth. */
void weft_convert_area(struct area target, struct area source);

void weft_fill_area(struct area target, int32_t value);

static inline bool is_depth(uint32_t bpp) {
  return bpp == 8 || bpp == 16;
}

static inline bool is_size(uint32_t width, uint32_t height) {
  return width >= 1 && width <= INT32_MAX && height >= 1 && height <= INT32_MAX;
}

static inline ptrdiff_t bytes_of(ptrdiff_t pixels, uint32_t bpp) {
  return pixels * (bpp / 8);
}

static inline struct area packed_area(void *pixels, ptrdiff_t width, ptrdiff_t height,
                                      uint32_t bpp) {
  return (struct area){pixels, bytes_of(width, bpp), width, height, bpp};
}

static inline unsigned char *row_of(struct area area, ptrdiff_t y) {
  return area.corner + y * area.stride;
}

static inline struct area part_of(struct area area, ptrdiff_t x, ptrdiff_t y, ptrdiff_t width,
                                  ptrdiff_t height) {
  return (struct area){row_of(area, y) + bytes_of(x, area.bpp), area.stride, width, height,
                       area.bpp};
}

static inline struct area whole_area(const freia_data2d *image) {
  return packed_area(image->raw, image->width, image->height, image->bpp);
}

static inline struct area working_area(const freia_data2d *image) {
  return part_of(whole_area(image), image->xStartWa, image->yStartWa, image->widthWa,
                 image->heightWa);
}

static inline bool contains(struct area area, int64_t x, int64_t y) {
  return x >= 0 && x < area.width && y >= 0 && y < area.height;
}

SPECIALISED int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

SPECIALISED int64_t larger(int64_t a, int64_t b) {
  return a > b ? a : b;
}

SPECIALISED int64_t distance(int64_t a, int64_t b) {
  return larger(a, b) - smaller(a, b);
}

enum extremum { MINIMUM, MAXIMUM };

/* For pixels. gcc does not vectorise a running extreme that passes through 64 bits. */
SPECIALISED int32_t extreme(enum extremum which, int32_t a, int32_t b) {
  if (which == MINIMUM)
    return a < b ? a : b;
  return a > b ? a : b;
}

SPECIALISED int32_t least_pixel(uint32_t bpp) {
  return bpp == 8 ? 0 : INT16_MIN;
}

SPECIALISED int32_t greatest_pixel(uint32_t bpp) {
  return bpp == 8 ? UINT8_MAX : INT16_MAX;
}

SPECIALISED int32_t wrap(int64_t value, uint32_t bpp) {
  return bpp == 8 ? (uint8_t)value : (int16_t)value;
}

/* A caller's pixels may lie at an odd address, hence memcpy. */
SPECIALISED int32_t load(const unsigned char *row, ptrdiff_t x, uint32_t bpp) {
  if (bpp == 8)
    return row[x];
  int16_t pixel;
  memcpy(&pixel, row + 2 * x, sizeof pixel);
  return pixel;
}

/* Wraps the value to the depth. */
SPECIALISED void store(unsigned char *row, ptrdiff_t x, int64_t value, uint32_t bpp) {
  if (bpp == 8) {
    row[x] = (uint8_t)value;
    return;
  }
  const int16_t pixel = (int16_t)value;
  memcpy(row + 2 * x, &pixel, sizeof pixel);
}

#endif
