/* A rectangle of pixels in memory. */
#ifndef WEFT_RUNTIME_VIEW_H
#define WEFT_RUNTIME_VIEW_H

#include <weft/region.h>

struct weft_view {
  unsigned char *pixels;
  ptrdiff_t stride; /* bytes from a row to the next */
  ptrdiff_t width;
  int32_t height;
  uint32_t depth;
};

static inline struct weft_size weft_size_of(const struct weft_view *view) {
  return (struct weft_size){(int32_t)view->width, view->height};
}

static inline bool weft_view_has_shape(const struct weft_view *view, struct weft_size size,
                                       uint32_t depth) {
  return view->width == size.width && view->height == size.height && view->depth == depth;
}

static inline size_t weft_row_bytes(const struct weft_view *view) {
  return (size_t)view->width * (view->depth / 8);
}

static inline unsigned char *weft_view_row(const struct weft_view *view, int64_t row) {
  return view->pixels + row * view->stride;
}

/* Finds an image's working area. Returns NULL, or what is wrong with the image: "is null". */
const char *weft_view_image(const void *image, struct weft_view *view);

/* Whether some byte is in both. */
bool weft_views_overlap(const struct weft_view *first, const struct weft_view *second);
bool weft_same_view(const struct weft_view *first, const struct weft_view *second);

#endif
