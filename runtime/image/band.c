/* A band goes down its rows a batch at a time, and gives each step a turn. It recomputes the rows
 * around it that its stencils reach, so bands never wait for one another.
 *
 * From one row to the next a cursor only advances, round its ring or down its image. Borders cost
 * nothing in between: at the few rows where a tap enters or leaves the area or the band, the
 * step's cursors are seated afresh. */
#include "runtime/image/band.h"

#include "runtime/image/measures.h"

#include <weft/ranges.h>
#include <weft/vector/constant.h>

struct band {
  const struct plan *plan;
  unsigned char *memory;
  union weft_lanes *tier_measures;
  bool adds_to_measures;
  int32_t index;
  int64_t first, end;    /* its rows */
  int64_t width, height; /* of the area */
};

/* Of a thread's rows, each band takes half of those that are left, and the last takes them all. */
static int64_t band_start(const struct plan *plan, size_t height, size_t index) {
  const size_t waves = plan->band_count / plan->thread_count, thread = index / waves;
  const size_t first = height * thread / plan->thread_count;
  const size_t end = height * (thread + 1) / plan->thread_count;
  return (int64_t)(end - ((end - first) >> index % waves));
}

static struct band find_band(const struct band_job *job, size_t index) {
  const struct plan *const plan = job->stage->plan;
  const size_t height = (size_t)job->stage->size.height;
  return (struct band){
      .plan = plan,
      .memory = job->memory + index * plan->band_bytes,
      .tier_measures = job->tier_measures,
      .adds_to_measures = job->adds_to_measures,
      .index = (int32_t)index,
      .first = band_start(plan, height, index),
      .end = band_start(plan, height, index + 1),
      .width = job->stage->size.width,
      .height = (int64_t)height,
  };
}

static int64_t first_row(const struct band *band, int64_t above) {
  return band->first - weft_least(above, band->first);
}

static int64_t end_row(const struct band *band, int64_t below) {
  return weft_least(band->end + below, band->height);
}

/* ---- Images in place: other bands overwrite the rows around this one ---- */

static bool is_outside(const struct band *band, int64_t row) {
  return row < band->first || row >= band->end;
}

static unsigned char *saved_row(const struct band *band, const struct line *line, int64_t row) {
  const int64_t skipped = row < band->first ? 0 : band->end - band->first;
  const int64_t slot = row - first_row(band, line->above) - skipped;
  return band->memory + line->ring.offset + (size_t)slot * line->ring.stride;
}

static void save_range(const struct band *band, const struct line *line, int64_t row, int64_t end) {
  for (; row < end; row++)
    memcpy(saved_row(band, line, row), weft_view_row(&line->view, row),
           weft_row_bytes(&line->view));
}

void weft_save_rows(void *job, size_t index) {
  const struct band_job *const work = job;
  const struct band band = find_band(work, index);
  for (const struct transfer *load = work->stage->loads; load; load = load->next) {
    const struct line *const line = load->line;
    if (line->in_place) {
      save_range(&band, line, first_row(&band, line->above), band.first);
      save_range(&band, line, band.end, end_row(&band, line->below));
    }
  }
}

/* ---- Cursors ---- */

static struct weft_cursor cursor_at(const struct band *band, const struct line *line, int64_t row) {
  const ptrdiff_t stride = (ptrdiff_t)line->ring.stride;
  if (line->in_place && is_outside(band, row))
    return (struct weft_cursor){.pixels = saved_row(band, line, row), .stride = stride};
  if (line->view.pixels)
    return (struct weft_cursor){.pixels = weft_view_row(&line->view, row),
                                .stride = line->view.stride};
  unsigned char *const start = band->memory + line->ring.offset;
  const uint32_t slot = (uint32_t)row % (uint32_t)line->ring.count;
  return (struct weft_cursor){start + slot * stride, stride, start,
                              start + line->ring.count * stride};
}

/* The first row after this one that is on the other side of an edge of the band or the area. */
static int64_t next_edge(const struct band *band, int64_t row) {
  if (row < band->first)
    return band->first;
  return row < band->end ? band->end : band->height;
}

/* Points the cursor at what the port has for this row. Returns for how many rows it holds. */
static int64_t seat_cursor(const struct band *band, const struct port *port, int64_t number,
                           struct weft_cursor *cursor) {
  const struct line *const line = port->line;
  const int64_t row = number + port->down;
  const int64_t nearest = weft_clamp(row, 0, band->height - 1);
  *cursor = cursor_at(band, line, nearest);
  if (row == nearest)
    return (line->in_place ? next_edge(band, row) : band->height) - row;
  *cursor = (struct weft_cursor){
      .pixels = port->border == WEFT_NEAREST
                    ? cursor->pixels
                    : band->plan->border_rows[line->depth == 16][port->border]};
  return row < 0 ? -row : band->height;
}

static void seat_cursors(const struct band *band, struct task *task) {
  const struct step *const step = task->step;
  const int64_t number = task->row.number;
  int64_t rows = task->end - number;
  for (int32_t index = 0; index < step->tap_count + step->output_count; index++)
    rows = weft_least(rows, seat_cursor(band, &step->ports[index], number, &task->row.taps[index]));
  task->next_seat = (int32_t)(number + rows);
}

/* Returns the first row whose measures go elsewhere. */
static int64_t seat_measures(const struct band *band, struct task *task) {
  const struct step *const step = task->step;
  const int64_t number = task->row.number;
  if (band->tier_measures && !is_outside(band, number)) {
    const int64_t tier = number / TIER_ROWS;
    task->row.measures =
        band->tier_measures + (size_t)tier * band->plan->measure_count + step->first_measure;
    return weft_least((tier + 1) * TIER_ROWS, band->end);
  }
  task->row.measures = (union weft_lanes *)(band->memory + step->measures_offset) +
                       (is_outside(band, number) ? step->measure_count : 0);
  return next_edge(band, number);
}

/* Kept out of the loop over rows, which needs the registers. */
__attribute__((noinline)) static void seat_task(const struct band *band, struct task *task) {
  if (task->row.number == task->next_seat)
    seat_cursors(band, task);
  task->next_stop = task->next_seat;
  if (task->step->measure_count > 0)
    task->next_stop = (int32_t)weft_least(task->next_seat, seat_measures(band, task));
}

/* ---- Tasks ---- */

/* The task's cursors and paddings follow those of the one before. */
static void start_task(const struct band *band, struct task *task, const struct step *step,
                       const struct task *previous) {
  struct weft_cursor *const cursors = previous->cursors_end;
  const int32_t first = (int32_t)first_row(band, step->above);
  task->row = (struct weft_row){.taps = cursors,
                                .outputs = cursors + step->tap_count,
                                .scalars = step->scalars,
                                .width = band->width,
                                .number = first,
                                .height = (int32_t)band->height,
                                .band = band->index,
                                .details = step->details,
                                .workspace = band->memory + band->plan->workspace_offset};
  task->function = step->function;
  task->step = step;
  task->cursors_end = task->row.outputs + step->output_count;
  task->lead = step->below;
  task->end = (int32_t)end_row(band, step->below);
  task->next_seat = task->next_stop = first;
  task->paddings = task->paddings_end = previous->paddings_end;
  for (int32_t index = 0; index < step->output_count; index++) {
    const struct line *const line = step->ports[step->tap_count + index].line;
    if (weft_is_padded(line))
      *task->paddings_end++ = weft_padding_of(line, band->width, &task->row.outputs[index]);
  }
  union weft_lanes *const measures = (union weft_lanes *)(band->memory + step->measures_offset);
  for (int32_t index = 0; index < step->measure_count && !band->adds_to_measures; index++)
    weft_start_measure(&measures[index], step->measures[index], step->depth);
}

static void make_row(const struct band *band, struct task *task) {
  if (__builtin_expect(task->row.number == task->next_stop, 0))
    seat_task(band, task);
  task->function(&task->row);
  for (const struct padding *padding = task->paddings; padding < task->paddings_end; padding++)
    weft_pad_row(padding);
  const struct weft_cursor *const end = task->cursors_end;
  for (struct weft_cursor *cursor = task->row.taps; cursor < end; cursor++) {
    unsigned char *const next = cursor->pixels + cursor->stride;
    cursor->pixels = next == cursor->ring_end ? cursor->ring_start : next;
  }
  task->row.number++;
}

/* Asks for a share of the rows that the next batch will load. With one share before each step, the
 * memory works while the steps compute. */
static void prefetch(const struct band *band, const struct transfer *load, int64_t stored,
                     size_t turn) {
  for (; load; load = load->next) {
    const struct weft_view *const view = &load->line->view;
    const size_t bytes = weft_row_bytes(view);
    const size_t share = (bytes / WEFT_CACHE_LINE / band->plan->step_count + 1) * WEFT_CACHE_LINE;
    const int64_t first = stored + load->line->below;
    for (int64_t row = first; row >= 0 && row < weft_least(first + band->plan->batch, band->height);
         row++)
      for (size_t byte = turn * share; byte < (turn + 1) * share && byte < bytes;
           byte += WEFT_CACHE_LINE)
        __builtin_prefetch(weft_view_row(view, row) + byte);
  }
}

static void run_band(const struct weft_stage *stage, const struct band band) {
  struct task *const tasks = (struct task *)(band.memory + band.plan->tasks_offset);
  const struct task none = {
      .cursors_end = (struct weft_cursor *)(band.memory + band.plan->cursors_offset),
      .paddings_end = (struct padding *)(band.memory + band.plan->paddings_offset)};
  struct task *tasks_end = tasks;
  int64_t stored =
      band.first; /* the stores' row, which starts whole batches early, for the leads */
  for (const struct step *step = stage->first_step; step; step = step->next, tasks_end++) {
    start_task(&band, tasks_end, step, tasks_end == tasks ? &none : tasks_end - 1);
    stored = weft_least(stored, tasks_end->row.number - tasks_end->lead);
  }
  stored -= (band.plan->batch - (band.first - stored) % band.plan->batch) % band.plan->batch;
  while (stored < band.end) {
    stored += band.plan->batch;
    for (struct task *task = tasks; task < tasks_end; task++) {
      if (band.plan->prefetches)
        prefetch(&band, stage->loads, stored, (size_t)(task - tasks));
      for (const int64_t end = weft_least(stored + task->lead, task->end); task->row.number < end;)
        make_row(&band, task);
    }
  }
}

void weft_run_band(void *job, size_t index) {
  run_band(((const struct band_job *)job)->stage, find_band(job, index));
}

void weft_run_rows(const struct band_job *job, size_t index, int64_t first, int64_t end) {
  struct band band = find_band(job, index);
  band.first = first;
  band.end = end;
  run_band(job->stage, band);
}
