/* Windows along a row, kept in registers.
 *
 * A history holds the last few vectors of a value, so any pixels that have gone by can be had with
 * a shuffle. What needs pixels further on runs `lag` pixels behind the loop, a whole number of
 * vectors. Only the iterations at a row's two ends pay for its border. */
#ifndef WEFT_VECTOR_SLIDING_H
#define WEFT_VECTOR_SLIDING_H

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare names, and take statements */
#define WEFT_WHOLE_VECTORS(pixels) (((pixels) + WEFT_LANES - 1) / WEFT_LANES * WEFT_LANES)

/* For looking up to `reach` pixels back. Before the row it holds `border`. */
#define WEFT_HISTORY(name, reach, border)                                                          \
  weft_vector name[WEFT_WHOLE_VECTORS(reach) / WEFT_LANES + 2];                                    \
  weft_vector name##_joints[WEFT_AGES(name)];                                                      \
  _Pragma("GCC unroll 16") for (size_t weft_age = 0; weft_age < WEFT_AGES(name); weft_age++)       \
      name[weft_age] = name##_joints[weft_age] = (border)
#define WEFT_AGES(history) (sizeof(history) / sizeof(weft_vector))

#define WEFT_PUSH(history, value)                                                                  \
  _Pragma("GCC unroll 16") for (size_t weft_age = WEFT_AGES(history) - 1; weft_age; weft_age--) {  \
    history[weft_age] = history[weft_age - 1];                                                     \
    history##_joints[weft_age] = history##_joints[weft_age - 1];                                   \
  }                                                                                                \
  history[0] = (value);                                                                            \
  history##_joints[0] = WEFT_JOINT(history[1], history[0])

/* The vector that starts so many pixels before the newest one. */
#define WEFT_BACK(history, pixels)                                                                 \
  WEFT_ALIGN_OVER(history[WEFT_WHOLE_VECTORS(pixels) / WEFT_LANES],                                \
                  history##_joints[(pixels) / WEFT_LANES], history[(pixels) / WEFT_LANES],         \
                  (WEFT_WHOLE_VECTORS(pixels) - (pixels)) * (WEFT_BITS / 8))

/* The body sees every vector of the row at `x`, and again at `x - lag`. */
#define WEFT_SLIDE(row, x, lag, ...)                                                               \
  for (ptrdiff_t x = 0, weft_width = (row)->width; x < weft_width + (lag);) {                      \
    if (x >= (lag))                                                                                \
      for (; __builtin_expect(x <= weft_width - WEFT_LANES, 1); x += WEFT_LANES) {                 \
        enum { weft_is_at_end = 0 };                                                               \
        __VA_ARGS__                                                                                \
      }                                                                                            \
    if (x < weft_width + (lag)) {                                                                  \
      enum { weft_is_at_end = 1 };                                                                 \
      __VA_ARGS__                                                                                  \
      x += WEFT_LANES;                                                                             \
    }                                                                                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define WEFT_READ(pixels, x)                                                                       \
  (weft_is_at_end ? weft_at_end(pixels, x, weft_width) : weft_at(pixels, x))
#define WEFT_WRITE(pixels, x, value)                                                               \
  (weft_is_at_end ? weft_put_at_end(pixels, x, weft_width, value) : weft_put(pixels, x, value))
#define WEFT_INSIDE(x) (weft_is_at_end ? weft_inside(x, weft_width) : weft_splat(-1))
#define WEFT_OR_BORDER(value, x, border)                                                           \
  (weft_is_at_end ? weft_select(weft_inside(x, weft_width), value, border) : (value))

#endif

#ifdef WEFT_VARIANT
WEFT_INLINE weft_vector weft_inside(ptrdiff_t x, ptrdiff_t width) {
  return weft_lanes_except(x < 0 ? -WEFT_LANES
                                 : weft_clamp(width - x - WEFT_LANES, -WEFT_LANES, 0));
}

/* Lanes outside the row hold anything. A vector that the row ends in is moved into place through
 * memory, so that nothing past the row is touched. */
WEFT_INLINE weft_vector weft_at_end(const void *pixels, ptrdiff_t x, ptrdiff_t width) {
  if (x < 0 || x >= width)
    return weft_splat(0);
  if (__builtin_expect(x == 0 || x <= width - WEFT_LANES, 1))
    return weft_at(pixels, x);
  const weft_vector last[2] = {weft_at(pixels, width - WEFT_LANES)};
  return weft_at(last, x - (width - WEFT_LANES));
}

WEFT_INLINE void weft_put_at_end(void *pixels, ptrdiff_t x, ptrdiff_t width, weft_vector value) {
  if (x < 0 || x >= width)
    return;
  if (__builtin_expect(x > 0 && x > width - WEFT_LANES, 0)) {
    const weft_vector last[2] = {weft_at(pixels, x - WEFT_LANES), value};
    value = weft_at(last, width - x);
    x = width - WEFT_LANES;
  }
  weft_put(pixels, x, value);
}
#endif
