#include "runtime/image/weights.h"

#include <weft/vector/constant.h>

const char *weft_clip_weights(struct window *window, const int32_t *weights, uint32_t width,
                              uint32_t height, struct weft_size size, uint32_t depth) {
  if (!weights || width % 2 == 0 || height % 2 == 0 || height > INT32_MAX)
    return "a convolution has no weights, or none in the middle";
  *window = (struct window){.centre = weights + (size_t)(height / 2) * width + width / 2,
                            .stride = width,
                            .reach_right = (int32_t)weft_clamp(width / 2, 0, size.width - 1),
                            .reach_down = (int32_t)weft_clamp(height / 2, 0, size.height - 1)};
  const int64_t largest_pixel = depth == 8 ? UINT8_MAX : -INT16_MIN;
  for (int32_t down = -window->reach_down; down <= window->reach_down; down++)
    for (int32_t right = -window->reach_right; right <= window->reach_right; right++) {
      window->sum += weft_weight_at(window, right, down);
      window->magnitudes += weft_magnitude(weft_weight_at(window, right, down));
      if (window->magnitudes > INT64_MAX / largest_pixel)
        return "the sums of a convolution may exceed 64 bits";
    }
  window->fits_32_bits = window->magnitudes * largest_pixel <= INT32_MAX;
  return NULL;
}
