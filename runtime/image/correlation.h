#ifndef WEFT_RUNTIME_CORRELATION_H
#define WEFT_RUNTIME_CORRELATION_H

#include <weft/region.h>

/* Whether the images of a correlation have the sizes that its horizon calls for. */
static inline bool weft_fits_horizon(struct weft_size result, struct weft_size pattern,
                                     struct weft_size reference, uint32_t horizon) {
  const int64_t margin = 2 * (int64_t)horizon;
  return result.width == margin + 1 && result.height == margin + 1 &&
         reference.width == pattern.width + margin && reference.height == pattern.height + margin;
}

#endif
