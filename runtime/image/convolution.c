/* Turns a convolution's weights into terms. An 8-bit line is convolved at 16 bits and cast back,
 * which wraps the quotient just the same. */
#include "runtime/image/convolution.h"

#include "runtime/image/copy.h"
#include "runtime/image/weights.h"

#include <weft/vector/constant.h>

/* In row order. Tap i is row i of the window. */
static struct terms list_terms(struct weft_stage *stage, const struct window *window) {
  const size_t room = (2 * (size_t)window->reach_right + 1) * (2 * (size_t)window->reach_down + 1);
  struct terms terms = {weft_stage_allocate(stage, room, sizeof(struct term)), 0};
  for (int32_t down = -window->reach_down; terms.items && down <= window->reach_down; down++)
    for (int32_t right = -window->reach_right; right <= window->reach_right; right++)
      if (weft_weight_at(window, right, down) != 0)
        terms.items[terms.count++] = (struct term){down + window->reach_down, down, right,
                                                   weft_weight_at(window, right, down)};
  return terms;
}

/* ---- Separable weights ---- */

static int64_t common_divisor(int64_t first, int64_t second) {
  while (second != 0) {
    const int64_t remainder = first % second;
    first = second;
    second = remainder;
  }
  return weft_magnitude(first);
}

/* Whether every row is a multiple of the pivot's. */
static bool has_rank_one(const struct window *window, const struct term *pivot) {
  for (int32_t down = -window->reach_down; down <= window->reach_down; down++)
    for (int32_t right = -window->reach_right; right <= window->reach_right; right++)
      if ((int64_t)weft_weight_at(window, right, down) * pivot->weight !=
          (int64_t)weft_weight_at(window, pivot->right, down) *
              weft_weight_at(window, right, pivot->down))
        return false;
  return true;
}

/* The first row, in lowest terms, divides every other exactly. */
static void separate(struct weft_stage *stage, struct convolution *convolution) {
  const struct terms all = convolution->final;
  size_t columns = 0;
  int64_t factor = 0;
  for (; columns < all.count && all.items[columns].down == all.items[0].down; columns++)
    factor = common_divisor(factor, all.items[columns].weight);
  if (factor == 0 || columns == 1 || columns == all.count)
    return;
  const size_t rows = all.count / columns;
  struct term *const vertical = weft_stage_allocate(stage, rows, sizeof *vertical);
  if (!vertical)
    return;
  for (size_t row = 0; row < rows; row++) {
    const struct term first = all.items[row * columns];
    vertical[row] = (struct term){first.tap, first.down, 0,
                                  (int32_t)(first.weight * factor / all.items[0].weight)};
  }
  for (struct term *term = all.items; term < all.items + columns; term++)
    *term = (struct term){.right = term->right, .weight = (int32_t)(term->weight / factor)};
  convolution->vertical = (struct terms){vertical, rows};
  convolution->final.count = columns;
}

/* ---- The step ---- */

static void bound_sums(struct convolution *convolution, const struct window *window) {
  convolution->fits_32_bits = window->fits_32_bits;
  convolution->small_bits = window->magnitudes > INT16_MAX ? 0 : INT16_MAX;
  while (window->magnitudes * convolution->small_bits > INT16_MAX)
    convolution->small_bits >>= 1;
}

static bool is_box(const struct window *window, struct terms terms) {
  size_t ones = 0;
  for (size_t index = 0; index < terms.count; index++)
    ones += terms.items[index].weight == 1;
  return window->reach_right == 1 && window->reach_down == 1 && ones == 9;
}

static struct line *add_convolution(struct weft_stage *stage, struct line *source,
                                    const struct window *window, struct convolution *convolution) {
  const int32_t tap_count = 2 * window->reach_down + 1;
  struct weft_tap *const taps = weft_stage_allocate(stage, (size_t)tap_count, sizeof *taps);
  if (!taps)
    return NULL;
  const int32_t padding = convolution->vertical.count > 0 ? 0 : window->reach_right;
  for (int32_t tap = 0; tap < tap_count; tap++)
    taps[tap] = (struct weft_tap){0, tap - window->reach_down, padding, padding, WEFT_NEAREST};
  const struct weft_kernel kernel = {.variants = weft_convolution_variants,
                                     .input_count = 1,
                                     .tap_count = tap_count,
                                     .output_count = 1,
                                     .taps = taps};
  struct step *const step = weft_add_step(stage, &kernel, 16, &source, NULL);
  if (!step)
    return NULL;
  const size_t operands = convolution->vertical.count + convolution->final.count;
  const size_t margin = (size_t)window->reach_right * sizeof(int32_t);
  convolution->reach = window->reach_right;
  convolution->sums_offset =
      weft_round_up(operands * sizeof(struct operand) + margin, WEFT_WIDEST_VECTOR);
  step->details = convolution;
  step->workspace_bytes = convolution->sums_offset + margin +
                          ((size_t)stage->size.width + WEFT_WIDEST_VECTOR) * sizeof(int32_t);
  return weft_first_output(step);
}

static struct line *convolve(struct weft_stage *stage, struct line *source, const int32_t *weights,
                             uint32_t width, uint32_t height) {
  struct window window;
  const char *const fault =
      weft_clip_weights(&window, weights, width, height, stage->size, source->depth);
  if (fault)
    return weft_fail(stage->run, fault);
  struct convolution *const convolution = weft_stage_allocate(stage, 1, sizeof *convolution);
  if (!convolution)
    return NULL;
  convolution->final = list_terms(stage, &window);
  convolution->is_box = is_box(&window, convolution->final);
  bound_sums(convolution, &window);
  if (convolution->fits_32_bits && convolution->final.count > 0 &&
      has_rank_one(&window, convolution->final.items))
    separate(stage, convolution);
  struct line *const wide = weft_add_cast(stage, source, 16);
  return weft_add_cast(stage, add_convolution(stage, wide, &window, convolution), source->depth);
}

weft_line weft_convolution(struct weft_stage *stage, weft_line source, const int32_t *weights,
                           uint32_t width, uint32_t height) {
  struct line *const line = weft_numbered_line(stage, source);
  return line ? weft_number_line(stage, convolve(stage, line, weights, width, height)) : 0;
}
