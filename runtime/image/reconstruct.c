/* Morphological reconstruction by sweeps in place. */
#include "runtime/image/frames.h"

#include <string.h>

static int32_t pixel_at(const struct weft_view *view, ptrdiff_t x, ptrdiff_t y) {
  int16_t word;
  if (view->depth == 8)
    return weft_view_row(view, y)[x];
  memcpy(&word, weft_view_row(view, y) + 2 * x, sizeof word);
  return word;
}

static bool sweep(const struct weft_view *view, const struct weft_view *mask,
                  enum weft_morphology kind, const int32_t neighbours[9], bool down) {
  const int32_t flip = kind == WEFT_DILATE_8C || kind == WEFT_DILATE_6C ? 0 : -1;
  const bool hexagonal = kind == WEFT_ERODE_6C || kind == WEFT_DILATE_6C;
  const size_t bytes = weft_pixel_bytes(view->depth);
  bool changed = false;
  for (ptrdiff_t row = 0; row < view->height; row++) {
    for (ptrdiff_t column = 0; column < view->width; column++) {
      const ptrdiff_t x = down ? column : view->width - 1 - column;
      const ptrdiff_t y = down ? row : view->height - 1 - row;
      const int32_t old = pixel_at(view, x, y) ^ flip, limit = pixel_at(mask, x, y) ^ flip;
      int32_t value = old;
      for (int index = 0; index < 9 && value < limit; index++) {
        const ptrdiff_t other_y = y + index / 3 - 1;
        const ptrdiff_t right = index % 3 - 1;
        const ptrdiff_t other_x = hexagonal && y % 2 && other_y != y ? x - right : x + right;
        if (neighbours[index] && other_x >= 0 && other_x < view->width && other_y >= 0 &&
            other_y < view->height && (pixel_at(view, other_x, other_y) ^ flip) > value)
          value = pixel_at(view, other_x, other_y) ^ flip;
      }
      value = value < limit ? value : limit;
      changed |= value != old;
      value ^= flip;
      memcpy(weft_view_row(view, y) + (size_t)x * bytes, &value, bytes);
    }
  }
  return changed;
}

bool weft_reconstruct(struct weft_run *run, weft_frame frame, weft_frame mask,
                      enum weft_morphology kind, const int32_t neighbours[9]) {
  struct weft_frame_slot marker, limit, result;
  if (run->failed || !weft_find_frame(run, frame, NULL, &marker) ||
      !weft_find_frame(run, mask, NULL, &limit))
    return false;
  const struct weft_size size = {(int32_t)marker.view.width, marker.view.height};
  if (!weft_make_scratch(run, size, marker.view.depth, &result))
    return false;
  for (int32_t row = 0; row < size.height; row++)
    memcpy(weft_view_row(&result.view, row), weft_view_row(&marker.view, row),
           weft_row_bytes(&marker.view));
  for (bool down = true; sweep(&result.view, &limit.view, kind, neighbours, down);)
    down = !down;
  weft_set_frame(run, frame, result);
  weft_release_block(result.block);
  return true;
}
