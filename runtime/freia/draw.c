/* Lines, rectangles and circles. Each is clipped before it is walked, so its cost is bounded by the
 * image however far the coordinates reach. */
#include "runtime/freia/area.h"
#include "runtime/freia/failure.h"

#include <freiaCommonDraw.h>

struct pen {
  struct area canvas;
  int32_t colour;
};

/* The corners are included, and may come in any order. */
static void fill_box(struct pen pen, int64_t x1, int64_t y1, int64_t x2, int64_t y2) {
  const int64_t left = larger(smaller(x1, x2), 0), top = larger(smaller(y1, y2), 0);
  const int64_t width = smaller(larger(x1, x2) + 1, pen.canvas.width) - left;
  const int64_t height = smaller(larger(y1, y2) + 1, pen.canvas.height) - top;
  if (width > 0 && height > 0)
    weft_fill_area(part_of(pen.canvas, left, top, width, height), pen.colour);
}

static void outline_box(struct pen pen, int64_t x1, int64_t y1, int64_t x2, int64_t y2) {
  fill_box(pen, x1, y1, x2, y1);
  fill_box(pen, x1, y2, x2, y2);
  fill_box(pen, x1, y1, x1, y2);
  fill_box(pen, x2, y1, x2, y2);
}

/* The nearest integer to the point that is `step` of `steps` along. Each factor is below 2^32. */
static int64_t interpolate(int64_t from, int64_t to, uint64_t step, uint64_t steps) {
  const int64_t moved = steps == 0 ? 0 : (int64_t)((step * distance(from, to) + steps / 2) / steps);
  return to < from ? from - moved : from + moved;
}

/* Walks up the longer axis, so that the order of the ends does not matter. */
static void trace_line(struct pen pen, int64_t x1, int64_t y1, int64_t x2, int64_t y2) {
  const bool steep = distance(y1, y2) > distance(x1, x2);
  const int64_t first = steep ? y1 : x1, last = steep ? y2 : x2;
  if (first > last) {
    trace_line(pen, x2, y2, x1, y1);
    return;
  }
  const int64_t end = smaller(last + 1, steep ? pen.canvas.height : pen.canvas.width);
  for (int64_t along = larger(first, 0); along < end; along++) {
    const int64_t x = interpolate(x1, x2, along - first, last - first);
    const int64_t y = interpolate(y1, y2, along - first, last - first);
    fill_box(pen, x, y, x, y);
  }
}

typedef void figure(struct pen pen, int64_t x1, int64_t y1, int64_t x2, int64_t y2);

static freia_status draw(const char *name, figure *trace, freia_data2d *image, int32_t x1,
                         int32_t y1, int32_t x2, int32_t y2, int32_t colour) {
  const freia_status status = weft_check_image(name, image);
  if (status == FREIA_OK)
    trace((struct pen){whole_area(image), colour}, x1, y1, x2, y2);
  return status;
}

freia_status freia_common_draw_line(freia_data2d *image, int32_t x1, int32_t y1, int32_t x2,
                                    int32_t y2, int32_t colour) {
  return draw(__func__, trace_line, image, x1, y1, x2, y2, colour);
}

freia_status freia_common_draw_rect(freia_data2d *image, int32_t x1, int32_t y1, int32_t x2,
                                    int32_t y2, int32_t colour) {
  return draw(__func__, outline_box, image, x1, y1, x2, y2, colour);
}

freia_status freia_common_draw_filled_rect(freia_data2d *image, int32_t x1, int32_t y1, int32_t x2,
                                           int32_t y2, int32_t colour) {
  return draw(__func__, fill_box, image, x1, y1, x2, y2, colour);
}

/* ---- Discs, and circles as their rims ---- */

/* The greatest dx with dx^2 + dy^2 <= radius^2, or -1. A bisection, as libweft does without libm.
 */
static int64_t half_chord(int64_t radius, int64_t dy) {
  int64_t inside = -1, outside = radius + 1;
  while (outside - inside > 1) {
    const int64_t middle = (inside + outside) / 2;
    if (middle * middle <= radius * radius - dy * dy)
      inside = middle;
    else
      outside = middle;
  }
  return inside;
}

static freia_status draw_round(const char *name, bool filled, freia_data2d *image, int64_t centre_x,
                               int64_t centre_y, int32_t radius, int32_t colour) {
  const freia_status status = weft_check_image(name, image);
  if (status != FREIA_OK)
    return status;
  if (radius < 0)
    return FAIL(FREIA_INVALID_PARAM, name, "the radius is %d", radius);
  const struct pen pen = {whole_area(image), colour};
  const int64_t end = smaller(centre_y + radius + 1, pen.canvas.height);
  for (int64_t y = larger(centre_y - radius, 0); y < end; y++) {
    const int64_t dy = distance(y, centre_y);
    const int64_t outer = half_chord(radius, dy);
    /* The rim is the two ends of the chord, and whatever the next chord outward leaves bare. */
    const int64_t inner = filled ? 0 : smaller(half_chord(radius, dy + 1) + 1, outer);
    fill_box(pen, centre_x - outer, y, centre_x - inner, y);
    fill_box(pen, centre_x + inner, y, centre_x + outer, y);
  }
  return FREIA_OK;
}

freia_status freia_common_draw_circle(freia_data2d *image, int32_t x, int32_t y, int32_t radius,
                                      int32_t colour) {
  return draw_round(__func__, false, image, x, y, radius, colour);
}

freia_status freia_common_draw_disc(freia_data2d *image, int32_t x, int32_t y, int32_t radius,
                                    int32_t colour) {
  return draw_round(__func__, true, image, x, y, radius, colour);
}
