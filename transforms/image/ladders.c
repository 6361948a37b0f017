/* Windows and known kernels become taps, which a kernel can fuse with what follows.
 *
 * A window of n pixels is a ladder of O(log n) rungs. Each rung takes the extreme of a few shifted
 * copies of the shorter window below it, which together cover a longer one. Along a row, the
 * lowest rungs are one *slide*, which a kernel computes in registers. */
#include "transforms/image/passes.h"
#include "transforms/image/plan.h"

enum {
  RUNG_COST = 4, /* of storing a line and calling a kernel, in taps */
  WIDEST_RUNG = 8,
  LONGEST_SLIDE = 41, /* pixels that a few registers hold */
  UNROLLED_STEPS = 2, /* more steps of a kernel that is no window are the runtime's loop */
  UNROLLED_TILE_STEPS = 8,
};

static struct node *add_taps(struct residual *residual, const struct node *model,
                             struct node *source, const struct offsets *offsets, bool clamps,
                             bool is_hexagonal) {
  struct nodes operands = {0};
  APPEND(residual->arena, &operands, source);
  APPEND(residual->arena, &operands, integer_constant(residual, int_type, clamps));
  APPEND(residual->arena, &operands, integer_constant(residual, int_type, is_hexagonal));
  EACH (offset, *offsets) {
    APPEND(residual->arena, &operands, integer_constant(residual, int_type, offset->x));
    APPEND(residual->arena, &operands, integer_constant(residual, int_type, offset->y));
  }
  return add_like(residual, model,
                  operator_of(model)->takes_greatest ? "dilate_taps" : "erode_taps", operands);
}

/* Widens a window of `length` pixels by so many steps of `direction` each way. */
static struct node *add_rung(struct residual *residual, const struct node *model,
                             struct node *source, struct offset direction, int64_t length,
                             int64_t back, int64_t ahead) {
  struct offsets offsets = {0};
  for (int64_t step = -back; step < ahead + length; step += length) {
    const int64_t shift = step < ahead ? step : ahead;
    APPEND(residual->arena, &offsets, (struct offset){shift * direction.x, shift * direction.y});
  }
  return add_taps(residual, model, source, &offsets, !direction.x || !direction.y, false);
}

static struct node *add_slide(struct residual *residual, const struct node *model,
                              struct node *source, int64_t left, int64_t right) {
  return add_like(residual, model,
                  operator_of(model)->takes_greatest ? "dilate_slide" : "erode_slide",
                  OPERANDS(source, integer_constant(residual, int_type, left),
                           integer_constant(residual, int_type, right)));
}

static int64_t ceiling(int64_t dividend, int64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/* The taps of the next rung of the cheapest ladder that makes a window `factor` times as long. */
static int64_t best_radix(int64_t factor) {
  int64_t best = factor, least_cost = factor;
  for (int64_t radix = 2; radix < factor && radix <= WIDEST_RUNG; radix++) {
    int64_t cost = -RUNG_COST;
    for (int64_t rest = factor; rest > 1; rest = ceiling(rest, radix))
      cost += (rest < radix ? rest : radix) + RUNG_COST;
    if (cost < least_cost) {
      least_cost = cost;
      best = radix;
    }
  }
  return best;
}

/* The extreme over `back` to `ahead` steps of `direction` from each pixel.
 *
 * Every rung's window holds the centre and lies within the next. So a tap that leaves the image may
 * take the nearest pixel: that one's window is inside the wanted one, and covers what the tap's own
 * would have had of the image. A diagonal's nearest pixel is off the line, so there a tap finds
 * nothing; which is exact for a window to one side, all of which is then outside as well. */
static struct node *add_ladder(struct residual *residual, const struct node *model,
                               struct node *source, struct offset direction, int64_t back,
                               int64_t ahead) {
  const int64_t wanted = back + ahead + 1;
  for (int64_t length = 1, behind = 0; length < wanted;) {
    const bool slides = length == 1 && !direction.y;
    const int64_t longest = slides ? ceiling(wanted, ceiling(wanted, LONGEST_SLIDE))
                                   : length * best_radix(ceiling(wanted, length));
    const int64_t growth = (longest < wanted ? longest : wanted) - length;
    const int64_t room_ahead = ahead - (length - 1 - behind);
    int64_t backward = growth / 2 < back - behind ? growth / 2 : back - behind;
    backward = growth - backward > room_ahead ? growth - room_ahead : backward;
    source =
        slides ? add_slide(residual, model, source, backward, growth - backward)
               : add_rung(residual, model, source, direction, length, backward, growth - backward);
    length += growth;
    behind += backward;
  }
  return source;
}

static struct node *lower_window(struct residual *residual, struct node *node) {
  const int64_t slope = input(node, WINDOW_SLOPE)->integer;
  const int64_t left = input(node, WINDOW_LEFT)->integer,
                right = input(node, WINDOW_RIGHT)->integer;
  struct node *source = input(node, 0);
  if (slope && left + right < WIDEST_RUNG) {
    struct offsets offsets = {0};
    for (int64_t x = -left; x <= right; x++)
      APPEND(residual->arena, &offsets, (struct offset){x, slope * x});
    return add_taps(residual, node, source, &offsets, false, false);
  }
  if (slope) {
    source = add_ladder(residual, node, source, (struct offset){1, slope}, left, 0);
    return add_ladder(residual, node, source, (struct offset){1, slope}, 0, right);
  }
  /* Columns first, so that the slide can share the loop of their last rung. */
  source = add_ladder(residual, node, source, (struct offset){0, 1},
                      input(node, WINDOW_UP)->integer, input(node, WINDOW_DOWN)->integer);
  return add_ladder(residual, node, source, (struct offset){1, 0}, left, right);
}

/* Whether a tap that leaves the image may take the nearest pixel: if that is a tap's anyway. */
static bool may_clamp(int mask, bool is_hexagonal) {
  for (int index = 0; index < NEIGHBOUR_COUNT; index++) {
    const int row = index / 3, column = index % 3;
    const int mirrored = is_hexagonal && row != 1 ? 2 - column : column;
    const int nearest = 1 << (3 * row + 1) | 1 << (3 + column) | 1 << (3 + mirrored) | 1 << 4;
    if (mask >> index & 1 && (mask & nearest) != nearest)
      return false;
  }
  return true;
}

static struct node *lower_steps(struct residual *residual, struct node *node, uint64_t limit) {
  const struct node *count = input(node, MORPHOLOGY_COUNT);
  const struct node *is_hexagonal = input(node, MORPHOLOGY_IS_HEXAGONAL);
  const int mask = neighbour_mask(node, MORPHOLOGY_NEIGHBOURS);
  if (mask < 0 || !is_constant(is_hexagonal) || !is_constant(count) ||
      (uint64_t)count->integer > limit)
    return node;
  struct offsets offsets = {0};
  for (int index = 0; index < NEIGHBOUR_COUNT; index++)
    if (mask >> index & 1)
      APPEND(residual->arena, &offsets, (struct offset){index % 3 - 1, index / 3 - 1});
  struct node *source = input(node, 0);
  for (int64_t step = 0; step < count->integer; step++)
    source = add_taps(residual, node, source, &offsets, may_clamp(mask, is_hexagonal->integer),
                      is_hexagonal->integer);
  return source;
}

static struct node *lower(struct residual *residual, struct node *node, void *context) {
  (void)context;
  if (has_form(node, FORM_WINDOW))
    return lower_window(residual, node);
  return has_form(node, FORM_MORPHOLOGY) ? lower_steps(residual, node, UNROLLED_STEPS) : node;
}

void build_ladders(struct residual *residual) {
  rewrite(residual, lower, NULL);
}

/* ---- For tiles, which make the rungs of a window themselves ---- */

static struct node *add_line(struct residual *residual, const struct node *window,
                             struct node *source, enum window_operand back) {
  struct node *zero = integer_constant(residual, int_type, 0);
  const struct nodes operands = OPERANDS(source, zero, zero, zero, zero, zero);
  operands.items[back] = input(window, back);
  operands.items[back + 1] = input(window, back + 1);
  return operands.items[back]->integer || operands.items[back + 1]->integer
             ? add_like(residual, window, window->intrinsic->name, operands)
             : source;
}

/* Steps without any neighbour read nothing, and leave the neutral pixel. */
static bool is_blind(const struct node *node) {
  return has_form(node, FORM_MORPHOLOGY) && neighbour_mask(node, MORPHOLOGY_NEIGHBOURS) == 0 &&
         is_constant(input(node, MORPHOLOGY_COUNT)) && input(node, MORPHOLOGY_COUNT)->integer;
}

/* Wrapped to 8 bits, these are the extremes there too. */
static struct node *add_neutral(struct residual *residual, const struct node *model) {
  const int neutral = operator_of(model)->takes_greatest ? INT16_MIN : INT16_MAX;
  return add_like(residual, model, "set_constant",
                  OPERANDS(integer_constant(residual, int_type, neutral)));
}

static struct node *separate(struct residual *residual, struct node *node, void *context) {
  (void)context;
  if (is_blind(node))
    return add_neutral(residual, node);
  if (has_form(node, FORM_WINDOW) && !input(node, WINDOW_SLOPE)->integer)
    return add_line(residual, node, add_line(residual, node, input(node, 0), WINDOW_UP),
                    WINDOW_LEFT);
  return has_form(node, FORM_MORPHOLOGY) ? lower_steps(residual, node, UNROLLED_TILE_STEPS) : node;
}

void separate_windows(struct residual *residual) {
  rewrite(residual, separate, NULL);
}
