/* A convolution's weights, for cores and GPUs. */
#ifndef WEFT_RUNTIME_WEIGHTS_H
#define WEFT_RUNTIME_WEIGHTS_H

#include <weft/region.h>

/* The weights that can fall inside the area. */
struct window {
  const int32_t *centre;
  ptrdiff_t stride;
  int32_t reach_right, reach_down;
  int64_t sum, magnitudes;
  bool fits_32_bits; /* every sum of products does; all fit 64 */
};

/* Returns NULL, or why the convolution must be left to the original. */
const char *weft_clip_weights(struct window *window, const int32_t *weights, uint32_t width,
                              uint32_t height, struct weft_size size, uint32_t depth);

static inline int32_t weft_weight_at(const struct window *window, int32_t right, int32_t down) {
  return window->centre[down * window->stride + right];
}

#endif
