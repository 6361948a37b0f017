/* Checking, copying and filling rectangles of pixels. */
#include "runtime/freia/area.h"

#include "runtime/freia/failure.h"

static bool is_span(uint32_t start, uint32_t length, uint32_t size) {
  return length >= 1 && (uint64_t)start + length <= size;
}

freia_status weft_check_image(const char *caller, const freia_data2d *image) {
  if (!image || !image->raw)
    return FAIL(FREIA_NULL_PARAM, caller, "an image is null, or has no pixels");
  if (!is_depth(image->bpp) || !is_size(image->width, image->height))
    return FAIL(FREIA_SIZE_ERROR, caller, "an image cannot be %ux%u at %u bits", image->width,
                image->height, image->bpp);
  if (!is_span(image->xStartWa, image->widthWa, image->width) ||
      !is_span(image->yStartWa, image->heightWa, image->height))
    return FAIL(FREIA_SIZE_ERROR, caller, "a %ux%u image has no area of %ux%u at (%u, %u)",
                image->width, image->height, image->widthWa, image->heightWa, image->xStartWa,
                image->yStartWa);
  return FREIA_OK;
}

SPECIALISED void convert_row(unsigned char *target, const unsigned char *source, ptrdiff_t width,
                             uint32_t target_bpp) {
  const uint32_t source_bpp = target_bpp == 8 ? 16 : 8;
  for (ptrdiff_t x = 0; x < width; x++)
    store(target, x, load(source, x, source_bpp), target_bpp);
}

void weft_convert_area(struct area target, struct area source) {
  for (ptrdiff_t y = 0; y < target.height; y++) {
    if (target.bpp == source.bpp)
      memcpy(row_of(target, y), row_of(source, y), bytes_of(target.width, target.bpp));
    else
      BY_DEPTH(target.bpp, convert_row, row_of(target, y), row_of(source, y), target.width);
  }
}

SPECIALISED void fill_row(unsigned char *row, ptrdiff_t width, int32_t value, uint32_t bpp) {
  for (ptrdiff_t x = 0; x < width; x++)
    store(row, x, value, bpp);
}

void weft_fill_area(struct area target, int32_t value) {
  for (ptrdiff_t y = 0; y < target.height; y++)
    BY_DEPTH(target.bpp, fill_row, row_of(target, y), target.width, value);
}
