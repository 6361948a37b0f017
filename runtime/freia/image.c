/* The life of an image: its memory, its views and its working area. */
#include "runtime/freia/area.h"
#include "runtime/freia/failure.h"

#include <errno.h>
#include <freiaCommon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

freia_ptr freia_common_alloc(size_t size) {
  return malloc(size);
}

void freia_common_free(freia_ptr memory) {
  free(memory);
}

/* ---- Images ---- */

freia_status freia_common_init_data(freia_data2d *image, freia_ptr pixels, freia_ptr *rows,
                                    uint32_t bpp, uint32_t width, uint32_t height) {
  if (!image || !pixels || !rows)
    return FAIL(FREIA_NULL_PARAM, __func__, "a pointer argument is null");
  const freia_data2d described = {.raw = pixels,
                                  .row = rows,
                                  .bpp = bpp,
                                  .width = width,
                                  .height = height,
                                  .widthWa = width,
                                  .heightWa = height,
                                  .originalWidth = width};
  const freia_status status = weft_check_image(__func__, &described);
  if (status != FREIA_OK)
    return status;
  for (uint32_t y = 0; y < height; y++)
    rows[y] = row_of(whole_area(&described), y);
  *image = described;
  return FREIA_OK;
}

/* Zeroed, and for free(). Vectors should not straddle cache lines, and a huge page is mapped in far
 * less time than the small ones that it stands for. */
static void *allocate_pixels(size_t size) {
  enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
  const size_t unit = size < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
  const size_t rounded = (size + unit - 1) / unit * unit;
  void *const pixels = aligned_alloc(unit, rounded);
  if (pixels && unit == HUGE_PAGE)
    madvise(pixels, rounded, MADV_HUGEPAGE);
  return pixels ? memset(pixels, 0, size) : NULL;
}

freia_data2d *freia_common_create_data(uint32_t bpp, uint32_t width, uint32_t height) {
  if (!is_depth(bpp) || !is_size(width, height))
    return FAIL(NULL, __func__, "an image cannot be %ux%u at %u bits", width, height, bpp);
  const int saved_errno = errno; /* malloc may set it even when it succeeds */
  freia_data2d *image = malloc(sizeof *image);
  freia_ptr pixels = allocate_pixels(height * bytes_of(width, bpp));
  freia_ptr *rows = malloc(height * sizeof *rows);
  if (!image || !pixels || !rows) {
    free(image);
    free(pixels);
    free(rows);
    return FAIL(NULL, __func__, "no memory for %ux%u at %u bits", width, height, bpp);
  }
  freia_common_init_data(image, pixels, rows, bpp, width, height);
  errno = saved_errno;
  return image;
}

freia_status freia_common_destruct_buffer(freia_data2d *image) {
  if (!image)
    return FREIA_NULL_PARAM;
  free(image->raw);
  free(image->row);
  image->raw = NULL;
  image->row = NULL;
  return FREIA_OK;
}

freia_status freia_common_destruct_data(freia_data2d *image) {
  const freia_status status = freia_common_destruct_buffer(image);
  free(image);
  return status;
}

freia_status freia_common_print_data(const freia_data2d *image) {
  if (!image)
    return FAIL(FREIA_NULL_PARAM, __func__, "the image is null");
  printf("%ux%u at %u bits, working area %ux%u at (%u, %u)\n", image->width, image->height,
         image->bpp, image->widthWa, image->heightWa, image->xStartWa, image->yStartWa);
  return FREIA_OK;
}

/* ---- Views ---- */

freia_status freia_common_init_data_link(freia_data2d *view, const freia_data2d *image) {
  if (!view || !image)
    return FAIL(FREIA_NULL_PARAM, __func__, "an image is null");
  *view = *image;
  return FREIA_OK;
}

freia_data2d *freia_common_create_data_link(const freia_data2d *image) {
  if (!image)
    return FAIL(NULL, __func__, "the image is null");
  freia_data2d *view = malloc(sizeof *view);
  if (!view)
    return FAIL(NULL, __func__, "out of memory");
  *view = *image;
  return view;
}

freia_status freia_common_destruct_data_link(freia_data2d *view) {
  if (!view)
    return FREIA_NULL_PARAM;
  free(view);
  return FREIA_OK;
}

/* ---- Working areas ---- */

freia_status freia_common_set_wa(freia_data2d *image, uint32_t x, uint32_t y, uint32_t width,
                                 uint32_t height) {
  if (!image)
    return FAIL(FREIA_NULL_PARAM, __func__, "the image is null");
  freia_data2d changed = *image;
  changed.xStartWa = x;
  changed.yStartWa = y;
  changed.widthWa = width;
  changed.heightWa = height;
  const freia_status status = weft_check_image(__func__, &changed);
  if (status == FREIA_OK)
    *image = changed;
  return status;
}

freia_status freia_common_reset_wa(freia_data2d *image) {
  if (!image)
    return FAIL(FREIA_NULL_PARAM, __func__, "the image is null");
  return freia_common_set_wa(image, 0, 0, image->width, image->height);
}

freia_status freia_common_get_wa(const freia_data2d *image, uint32_t *x, uint32_t *y,
                                 uint32_t *width, uint32_t *height) {
  if (!image || !x || !y || !width || !height)
    return FAIL(FREIA_NULL_PARAM, __func__, "a pointer argument is null");
  *x = image->xStartWa;
  *y = image->yStartWa;
  *width = image->widthWa;
  *height = image->heightWa;
  return FREIA_OK;
}
