/* Takes all the memory that the moves need, on the GPUs and on the host. */
#include "runtime/cuda/tasks/job.h"

enum { ALIGNMENT = 256, NEAR = 64 << 10 };

/* ---- The program's memory ---- */

static struct weft_span span_of_window(const struct job *job, const struct launch *launch,
                                       int window, const void **base) {
  struct weft_span span = {0, 0};
  for (int each = 0; each < job->placement->pieces[launch->piece].touch_count; each++)
    if (launch->touches[each].window == window) {
      span = weft_joint_span(span, weft_span_of(&launch->touches[each]));
      *base = launch->touches[each].base;
    }
  return span;
}

/* Mirrors that overlap become one, so that a byte has one place on a GPU; and so do near ones, to
 * keep their number down. */
static void cover(struct driver *driver, struct weft_span span, bool has_marks) {
  struct mirror *kept = NULL;
  for (struct mirror **link = &driver->mirrors; *link;) {
    struct mirror *const other = *link;
    if (other->span.start > span.end + NEAR || span.start > other->span.end + NEAR) {
      link = &other->next;
      continue;
    }
    span = weft_joint_span(span, other->span);
    has_marks |= other->has_marks;
    *link = other->next;
    kept = other;
  }
  kept = kept ? kept : weft_job_allocate(driver->job, 1, sizeof *kept);
  if (!kept)
    return;
  *kept = (struct mirror){span, has_marks, NULL, driver->mirrors};
  driver->mirrors = kept;
}

long weft_marks_distance(const struct mirror *mirror) {
  return (long)weft_round_up(mirror->span.start % ALIGNMENT + weft_length_of(mirror->span),
                             ALIGNMENT);
}

const struct mirror *weft_mirror_of(const struct driver *driver, uintptr_t address) {
  const struct mirror *mirror = driver->mirrors;
  while (mirror && (address < mirror->span.start || address >= mirror->span.end))
    mirror = mirror->next;
  return mirror;
}

/* A base may lie outside the mirror. */
char *weft_on_device(const struct mirror *mirror, uintptr_t address) {
  const uintptr_t origin = mirror->span.start / ALIGNMENT * ALIGNMENT;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (char *)((uintptr_t)mirror->memory + address - origin);
}

static void cover_windows(const struct job *job, const struct launch *launch) {
  for (int window = 0; window < job->placement->pieces[launch->piece].window_count; window++) {
    const struct weft_span span = span_of_window(job, launch, window, &(const void *){0});
    if (weft_length_of(span))
      cover(launch->driver, span, launch->marks[window]);
  }
}

static void open_windows(const struct job *job, const struct launch *launch) {
  for (int window = 0; window < job->placement->pieces[launch->piece].window_count; window++) {
    const void *base = NULL;
    const struct weft_span span = span_of_window(job, launch, window, &base);
    const struct mirror *const mirror = weft_mirror_of(launch->driver, span.start);
    if (weft_length_of(span))
      launch->windows[window] =
          (struct weft_window){weft_on_device(mirror, (uintptr_t)base),
                               launch->marks[window] ? weft_marks_distance(mirror) : 0};
  }
}

/* ---- What launches leave, and marks ---- */

/* Memory that is first only counted, and then given out in the same order. */
struct supply {
  char *memory;
  size_t size;
};

static void *take(struct supply *supply, size_t size) {
  const size_t start = supply->size;
  supply->size += weft_round_up(size, ALIGNMENT);
  return supply->memory ? supply->memory + start : NULL;
}

static size_t stride_of(const struct job *job, int piece) {
  const size_t size = job->placement->pieces[piece].has_parts ? job->loads[piece].part_size : 0;
  return weft_round_up(size, WEFT_BLOCK_ALIGNMENT);
}

static size_t bit_bytes(const struct move *download) {
  return download->is_marked ? (weft_length_of(download->span) + 7) / 8 : 0;
}

static void supply_launch(const struct job *job, struct launch *launch, struct supply *supply) {
  const struct weft_placed_piece *const piece = &job->placement->pieces[launch->piece];
  struct weft_slice *const slice = &launch->slice;
  slice->stride = piece->has_scratch ? stride_of(job, launch->piece) : 0;
  slice->error = take(supply, piece->sets_errno * sizeof *slice->error);
  slice->states = take(supply, (size_t)slice->workers * piece->state_size);
  slice->parts =
      take(supply, (size_t)(slice->workers - 1) * slice->stride + stride_of(job, launch->piece));
}

static void supply_device(const struct driver *driver, struct supply *supply) {
  for (struct move *move = driver->first; move; move = move->next)
    if (move->kind == MOVE_LAUNCH)
      supply_launch(driver->job, move->launch, supply);
    else
      move->bits = take(supply, bit_bytes(move));
}

/* The states of all launches of a piece lie side by side, and so do their parts. */
static void supply_harvest(const struct job *job, int piece, struct supply *supply) {
  const size_t state_size = job->placement->pieces[piece].state_size;
  struct weft_harvest *const harvest = &job->harvests[piece];
  *harvest = (struct weft_harvest){.stride = stride_of(job, piece)};
  for (struct launch *launch = job->launches; launch; launch = launch->next)
    if (launch->piece == piece) {
      launch->first_state = harvest->state_count;
      launch->number = harvest->part_count++;
      harvest->state_count += state_size ? (size_t)launch->slice.workers : 0;
    }
  harvest->states = take(supply, harvest->state_count * state_size);
  harvest->parts = take(supply, harvest->part_count * harvest->stride);
}

static void supply_host(const struct job *job, struct supply *supply) {
  for (int piece = 0; piece < job->placement->graph->piece_count; piece++)
    supply_harvest(job, piece, supply);
  for (int number = 0; number < job->offload.count; number++)
    for (struct move *move = job->drivers[number].first; move; move = move->next)
      move->landing = take(supply, bit_bytes(move));
}

/* ---- The whole ---- */

static bool take_device_memory(struct driver *driver) {
  struct supply supply = {0};
  weft_use_gpu(driver->gpu);
  for (struct mirror *mirror = driver->mirrors; mirror; mirror = mirror->next)
    mirror->memory =
        weft_gpu_allocate(driver->gpu, (size_t)weft_marks_distance(mirror) << mirror->has_marks);
  supply_device(driver, &supply);
  supply = (struct supply){supply.size ? weft_gpu_allocate(driver->gpu, supply.size) : NULL, 0};
  supply_device(driver, &supply);
  return !weft_has_failed(&driver->job->offload);
}

static bool take_host_memory(struct job *job) {
  struct supply supply = {0};
  supply_host(job, &supply);
  job->block = weft_take_block(&job->offload.run->heap, supply.size);
  if (!job->block)
    return weft_decline(&job->offload, WEFT_NO_MEMORY);
  supply_host(job, &(struct supply){(char *)job->block->bytes, 0});
  return true;
}

bool weft_take_memory(struct job *job) {
  for (const struct launch *launch = job->launches; launch; launch = launch->next)
    cover_windows(job, launch);
  for (int number = 0; number < job->offload.count; number++)
    if (!take_device_memory(&job->drivers[number]))
      return false;
  for (const struct launch *launch = job->launches; launch; launch = launch->next)
    open_windows(job, launch);
  return take_host_memory(job);
}
