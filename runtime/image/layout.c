#include "runtime/image/layout.h"

#include "runtime/image/band.h"

#include <weft/ranges.h>

/* The bytes of a row before column 0, and from there on. */
struct extent {
  size_t before, after;
};

struct layout {
  const struct weft_stage *stage;
  struct plan *plan;
  struct extent transient; /* fits any transient line */
  struct line *spare;      /* transient lines whose rings are free again */
};

static struct extent extent_of(const struct weft_stage *stage, const struct line *line) {
  const size_t pixel = weft_pixel_bytes(line->depth);
  const size_t pixels = weft_larger((size_t)stage->size.width * pixel, WEFT_WIDEST_VECTOR);
  return (struct extent){weft_padding_bytes(line->left, line->depth),
                         pixels + weft_padding_bytes(line->right, line->depth)};
}

static struct extent covering(struct extent first, struct extent second) {
  return (struct extent){weft_larger(first.before, second.before),
                         weft_larger(first.after, second.after)};
}

static size_t aligned(size_t bytes) {
  return weft_round_up(bytes, WEFT_BLOCK_ALIGNMENT);
}

/* Returns the offset of room for `count` items. */
static size_t reserve(struct plan *plan, size_t count, size_t size) {
  const size_t offset = plan->band_bytes;
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX ||
      __builtin_add_overflow(offset, aligned(bytes), &plan->band_bytes))
    plan->band_bytes = SIZE_MAX;
  return offset;
}

/* One row's left padding shares a cache line with the right padding of the row before. */
static struct ring reserve_ring(struct plan *plan, struct extent extent, int64_t count) {
  const size_t stride = aligned(extent.before + extent.after);
  reserve(plan, 1, extent.before);
  return (struct ring){reserve(plan, (size_t)count, stride), stride, count};
}

/* How many rows a line must hold besides those of the current batch. */
static int64_t history(const struct line *line) {
  return line->last_reader ? line->producer->below - line->least_lead : 0;
}

/* A transient line is dead when its last reader has had its turn, so such lines share rings. */
static bool is_transient(const struct line *line) {
  return !line->view.pixels && history(line) == 0;
}

static void give_ring(struct layout *layout, struct line *line) {
  struct plan *const plan = layout->plan;
  if (!is_transient(line)) {
    const int64_t height = layout->stage->size.height;
    const int64_t rows = history(line) + plan->batch;
    line->ring = reserve_ring(plan, extent_of(layout->stage, line), weft_least(rows, height));
  } else if (layout->spare) {
    line->ring = layout->spare->ring;
    layout->spare = layout->spare->next_spare;
  } else {
    line->ring = reserve_ring(plan, layout->transient, plan->batch);
  }
}

static void free_rings(struct layout *layout, struct step *step) {
  for (int32_t index = 0; index < step->tap_count + step->output_count; index++) {
    struct line *const line = step->ports[index].line;
    if (line->last_reader == (index < step->tap_count ? step : NULL) && is_transient(line)) {
      line->last_reader = NULL; /* it may be behind another tap too */
      line->next_spare = layout->spare;
      layout->spare = line;
    }
  }
}

/* Counts the steps, ports and padded lines, and returns the size of the workspace. */
static size_t survey(struct layout *layout) {
  size_t workspace = 0;
  for (const struct step *step = layout->stage->first_step; step; step = step->next) {
    layout->plan->step_count++;
    layout->plan->port_count += (size_t)step->tap_count + (size_t)step->output_count;
    workspace = weft_larger(workspace, step->workspace_bytes);
    for (int32_t index = 0; index < step->output_count; index++) {
      const struct line *const line = step->ports[step->tap_count + index].line;
      layout->plan->padded_count += weft_is_padded(line);
      if (is_transient(line))
        layout->transient = covering(layout->transient, extent_of(layout->stage, line));
    }
  }
  return workspace;
}

static void reserve_saved_rows(const struct weft_stage *stage, struct plan *plan) {
  const int64_t height = stage->size.height;
  for (const struct transfer *load = stage->loads; load; load = load->next) {
    struct line *const line = load->line;
    const int64_t rows = line->above + line->below;
    if (line->in_place && rows > 0) {
      line->ring = reserve_ring(plan, extent_of(stage, line), weft_least(rows, height));
      plan->saves_rows = true;
    }
  }
}

void weft_lay_out_band(struct weft_stage *stage) {
  struct plan *const plan = stage->plan;
  struct layout layout = {.stage = stage, .plan = plan};
  plan->workspace_offset = reserve(plan, 1, survey(&layout));
  plan->tasks_offset = reserve(plan, plan->step_count + 1, sizeof(struct task));
  plan->cursors_offset = reserve(plan, plan->port_count, sizeof(struct weft_cursor));
  plan->paddings_offset = reserve(plan, plan->padded_count, sizeof(struct padding));
  for (struct step *step = stage->first_step; step; step = step->next) {
    /* The second set takes the rows outside the band, and is thrown away. */
    step->measures_offset =
        reserve(plan, 2 * (size_t)step->measure_count, sizeof(union weft_lanes));
    step->first_measure = plan->measure_count;
    plan->measure_count += (size_t)step->measure_count;
    for (int32_t index = 0; index < step->output_count; index++) {
      struct line *const line = step->ports[step->tap_count + index].line;
      if (!line->view.pixels)
        give_ring(&layout, line);
    }
    free_rings(&layout, step);
  }
  if (plan->thread_count > 1)
    reserve_saved_rows(stage, plan);
}

bool weft_make_border_rows(struct weft_stage *stage) {
  struct extent extents[2][BORDER_KINDS] = {0};
  for (const struct step *step = stage->first_step; step; step = step->next) {
    for (const struct port *tap = step->ports; tap < step->ports + step->tap_count; tap++) {
      struct extent *const extent = &extents[tap->line->depth == 16][tap->border];
      if (tap->down != 0 && tap->border != WEFT_NEAREST)
        *extent = covering(*extent, extent_of(stage, tap->line));
    }
  }
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    for (enum weft_border border = WEFT_LOWEST; border <= WEFT_HIGHEST; border++) {
      const struct extent extent = extents[depth == 16][border];
      if (extent.after == 0)
        continue;
      const size_t bytes = aligned(extent.before + extent.after);
      unsigned char *const row = weft_stage_allocate(stage, 1, bytes);
      if (!row)
        return false;
      weft_fill(row, bytes, weft_border_pattern(border, depth));
      stage->plan->border_rows[depth == 16][border] = row + extent.before;
    }
  }
  return true;
}
