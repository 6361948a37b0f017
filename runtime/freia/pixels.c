/* A program's own access to pixels: one at a time, or the working area as a packed buffer. */
#include "runtime/freia/failure.h"
#include "runtime/freia/operation.h"

#include <freiaCommon.h>

int32_t freia_common_protect_coord(int32_t coordinate, uint32_t size) {
  if (size == 0)
    return 0;
  const int64_t period = 2 * (int64_t)size;
  const int64_t phase = (coordinate % period + period) % period;
  return (int32_t)smaller(phase, period - 1 - phase);
}

int32_t freia_common_get(const freia_data2d *image, int32_t x, int32_t y) {
  return load(row_of(working_area(image), y), x, image->bpp);
}

void freia_common_set(freia_data2d *image, int32_t x, int32_t y, int32_t value) {
  store(row_of(working_area(image), y), x, value, image->bpp);
}

int32_t freia_common_getb(const freia_data2d *image, int32_t x, int32_t y, int32_t border) {
  return contains(working_area(image), x, y) ? freia_common_get(image, x, y) : border;
}

void freia_common_setb(freia_data2d *image, int32_t x, int32_t y, int32_t value) {
  if (contains(working_area(image), x, y))
    freia_common_set(image, x, y, value);
}

int32_t freia_common_getu(const freia_data2d *image, int32_t x, int32_t y) {
  return freia_common_get(image, freia_common_protect_coord(x, image->widthWa),
                          freia_common_protect_coord(y, image->heightWa));
}

void freia_common_setu(freia_data2d *image, int32_t x, int32_t y, int32_t value) {
  freia_common_set(image, freia_common_protect_coord(x, image->widthWa),
                   freia_common_protect_coord(y, image->heightWa), value);
}

/* ---- Packed buffers ---- */

enum { ANY_DEPTH = 0 };
enum direction { TO_BUFFER, FROM_BUFFER };

static freia_status transfer(const char *name, enum direction direction, const freia_data2d *image,
                             const void *buffer, uint32_t bpp) {
  if (!buffer)
    return FAIL(FREIA_NULL_PARAM, name, "the buffer is null");
  const freia_status status = weft_check_image(name, image);
  if (status != FREIA_OK)
    return status;
  if (bpp != ANY_DEPTH && bpp != image->bpp)
    return FAIL(FREIA_SIZE_ERROR, name, "the image has %u bits a pixel", image->bpp);
  const struct area area = working_area(image);
  const struct area packed = packed_area((void *)buffer, area.width, area.height, area.bpp);
  if (direction == TO_BUFFER)
    weft_move_area(packed, area);
  else
    weft_move_area(area, packed);
  return FREIA_OK;
}

#define TRANSFERS(suffix, bpp)                                                                     \
  freia_status freia_common_export##suffix(freia_ptr buffer, const freia_data2d *image) {          \
    return transfer(__func__, TO_BUFFER, image, buffer, bpp);                                      \
  }                                                                                                \
  freia_status freia_common_import##suffix(freia_data2d *image, const void *buffer) {              \
    return transfer(__func__, FROM_BUFFER, image, buffer, bpp);                                    \
  }

TRANSFERS(, ANY_DEPTH)
TRANSFERS(_uint8_t, 8)
TRANSFERS(_int16_t, 16)

/* ---- The pixel calls again, typed for one depth ---- */

#define TYPED_GET(name, type)                                                                      \
  type freia_common_##name##_##type(const freia_data2d *image, int32_t x, int32_t y) {             \
    return (type)freia_common_##name(image, x, y);                                                 \
  }

#define TYPED_SET(name, type)                                                                      \
  void freia_common_##name##_##type(freia_data2d *image, int32_t x, int32_t y, type value) {       \
    freia_common_##name(image, x, y, value);                                                       \
  }

#define TYPED_CALLS(type)                                                                          \
  type freia_common_getb_##type(const freia_data2d *image, int32_t x, int32_t y, type border) {    \
    return (type)freia_common_getb(image, x, y, border);                                           \
  }                                                                                                \
  TYPED_GET(get, type)                                                                             \
  TYPED_GET(getu, type)                                                                            \
  TYPED_SET(set, type)                                                                             \
  TYPED_SET(setb, type)                                                                            \
  TYPED_SET(setu, type)

TYPED_CALLS(uint8_t)
TYPED_CALLS(int16_t)
