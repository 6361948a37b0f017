#include "runtime/regions/view.h"

#include <freia.h>

static bool lies_within(uint32_t start, uint32_t length, uint32_t size) {
  return length > 0 && (uint64_t)start + length <= size;
}

const char *weft_view_image(const void *image, struct weft_view *view) {
  const freia_data2d *const data = image;
  if (!data)
    return "is null";
  if (!data->raw)
    return "has no pixels";
  if (data->bpp != 8 && data->bpp != 16)
    return "is neither 8 nor 16 bits deep";
  if (data->width > INT32_MAX || data->height > INT32_MAX)
    return "is too large";
  if (!lies_within(data->xStartWa, data->widthWa, data->width) ||
      !lies_within(data->yStartWa, data->heightWa, data->height))
    return "has a working area that is empty or leaves it";
  const ptrdiff_t pixel = data->bpp / 8;
  const ptrdiff_t stride = data->width * pixel;
  *view = (struct weft_view){
      .pixels = (unsigned char *)data->raw + data->yStartWa * stride + data->xStartWa * pixel,
      .stride = stride,
      .width = data->widthWa,
      .height = (int32_t)data->heightWa,
      .depth = data->bpp,
  };
  return NULL;
}

/* Whether `length` bytes, `offset` after the view's first, meet one of its rows. */
static bool meets(const struct weft_view *view, size_t offset, size_t length) {
  const size_t stride = (size_t)view->stride;
  const size_t row = offset / stride;
  const size_t column = offset % stride;
  const size_t height = (size_t)view->height;
  return (row < height && column < weft_row_bytes(view)) ||
         (row + 1 < height && column + length > stride);
}

bool weft_views_overlap(const struct weft_view *first, const struct weft_view *second) {
  const bool in_order = (uintptr_t)first->pixels <= (uintptr_t)second->pixels;
  const struct weft_view *const early = in_order ? first : second;
  const struct weft_view *const late = in_order ? second : first;
  const size_t extent = (size_t)((early->height - 1) * early->stride) + weft_row_bytes(early);
  /* With equal strides, every row falls in the same columns as the first. */
  const int32_t rows = early->stride == late->stride ? 1 : late->height;
  size_t offset = (uintptr_t)late->pixels - (uintptr_t)early->pixels;
  for (int32_t row = 0; row < rows && offset < extent; row++, offset += (size_t)late->stride)
    if (meets(early, offset, weft_row_bytes(late)))
      return true;
  return false;
}

bool weft_same_view(const struct weft_view *first, const struct weft_view *second) {
  return first->pixels == second->pixels && first->stride == second->stride &&
         first->width == second->width && first->height == second->height &&
         first->depth == second->depth;
}
