/* Follows the pointers that a process's luggage lists, to find the memory that must go with it. */
#include "runtime/channels/failure.h"
#include "runtime/channels/table.h"
#include "runtime/mpi/cargo.h"
#include "runtime/mpi/modules.h"

#include <stdlib.h>
#include <string.h>

enum {
  GUESS_LIMIT = 64 << 20,   /* bytes that are sent only for want of a bound */
  WRAPPED_OFFSET = 1 << 30, /* one so large, and past the memory, may be an unsigned -1 */
};

struct tracer {
  struct weft_cargo *cargo;
  const struct weft_network *network;
  const struct weft_luggage *end;
  const char *obstacle;
};

/* Bytes that hold pointers. */
struct view {
  const char *bytes;
  struct weft_span span; /* where they are on rank 0 */
  struct weft_spot spot; /* of the first */
};

static void scan_element(struct tracer *tracer, const struct weft_luggage *outer,
                         const struct view *view, uintptr_t element);

static void add_crate(struct weft_cargo *cargo, struct weft_spot spot, size_t size) {
  cargo->crates = weft_make_room(cargo->crates, cargo->crate_count, sizeof *cargo->crates);
  cargo->crates[cargo->crate_count++] = (struct weft_crate){spot, size};
}

static void add_patch(struct weft_cargo *cargo, struct weft_spot pointer, struct weft_spot target) {
  cargo->patches = weft_make_room(cargo->patches, cargo->patch_count, sizeof *cargo->patches);
  cargo->patches[cargo->patch_count++] = (struct weft_patch){pointer, target};
}

static int mirror_for(struct weft_cargo *cargo, struct weft_span island, uintptr_t home) {
  for (int index = 0; index < cargo->mirror_count; index++)
    if (cargo->mirrors[index].island.start == island.start && cargo->mirrors[index].home == home)
      return index;
  cargo->mirrors = weft_make_room(cargo->mirrors, cargo->mirror_count, sizeof *cargo->mirrors);
  cargo->mirrors[cargo->mirror_count] = (struct weft_mirror){island, home};
  return cargo->mirror_count++;
}

static uintptr_t within(struct weft_span limits, uintptr_t address, double offset) {
  if (offset <= -(double)(address - limits.start))
    return limits.start;
  return offset >= (double)(limits.end - address) ? limits.end : address + (uintptr_t)(long)offset;
}

/* The bytes that may be read through a pointer. */
static struct weft_span window_of(struct tracer *tracer, const struct weft_luggage *item,
                                  uintptr_t pointer) {
  const struct weft_span limits = weft_object_limits(tracer->cargo->memory, pointer);
  if (item->weft_low > item->weft_high)
    return (struct weft_span){0};
  const bool has_wrapped =
      item->weft_low >= WRAPPED_OFFSET && item->weft_low >= (double)(limits.end - pointer);
  const struct weft_span window = {has_wrapped ? limits.start
                                               : within(limits, pointer, item->weft_low),
                                   within(limits, pointer, item->weft_high + 1)};
  const bool is_guess =
      has_wrapped || item->weft_low <= -WEFT_NO_BOUND || item->weft_high >= WEFT_NO_BOUND;
  if (is_guess && weft_length_of(window) > GUESS_LIMIT)
    tracer->obstacle = "it reads with no known bound in a mapping of more than 64 MiB";
  return window;
}

static void scan_table(struct tracer *tracer, const struct weft_luggage *item,
                       struct weft_span window, struct weft_spot target) {
  const uintptr_t size = (uintptr_t)item->weft_size;
  char *const copy = weft_or_die(malloc(weft_length_of(window)));
  const struct view view = {copy, window, {target.space, target.index, window.start}};
  weft_copy_memory(tracer->cargo->memory, window, copy);
  uintptr_t element = target.address;
  if (element > window.start)
    element -= (element - window.start + size - 1) / size * size;
  else
    element += (window.start - element) / size * size;
  for (; element < window.end && !tracer->obstacle; element += size)
    scan_element(tracer, item, &view, element);
  free(copy);
}

/* A pointer that leads nowhere is never followed by the process either, and stays as it is. */
static void follow_to_data(struct tracer *tracer, const struct weft_luggage *item,
                           struct weft_spot spot, uintptr_t home, uintptr_t pointer) {
  struct weft_cargo *const cargo = tracer->cargo;
  if (!weft_open_memory(cargo->memory)) {
    tracer->obstacle = "it takes a pointer, and /proc/self cannot be read";
    return;
  }
  const struct weft_span island = weft_island_at(cargo->memory, pointer);
  if (island.start == island.end)
    return;
  const bool is_table = item->weft_kind == WEFT_TO_TABLE;
  const int mirror = mirror_for(cargo, island, is_table ? home : 0);
  const struct weft_spot target = {WEFT_IN_MIRROR, mirror, pointer};
  const struct weft_span window = window_of(tracer, item, pointer), pages = weft_pages_of(window);
  add_patch(cargo, spot, target);
  if (window.start == window.end || tracer->obstacle)
    return;
  add_crate(cargo, (struct weft_spot){WEFT_IN_MIRROR, mirror, pages.start}, weft_length_of(pages));
  if (is_table)
    scan_table(tracer, item, window, target);
}

static void follow(struct tracer *tracer, const struct weft_luggage *item, const struct view *view,
                   uintptr_t home) {
  const struct weft_channel *pointer;
  memcpy(&pointer, view->bytes + (home - view->span.start), sizeof pointer);
  struct weft_spot spot = view->spot;
  spot.address += home - view->span.start;
  if (!pointer)
    return;
  if (weft_is_slot(&weft_channel_table, pointer, sizeof *pointer)) {
    if (pointer->network == tracer->network)
      add_patch(tracer->cargo, spot, (struct weft_spot){WEFT_IS_CHANNEL, pointer->index, 0});
  } else if (item->weft_kind > WEFT_TO_CODE) {
    follow_to_data(tracer, item, spot, home, (uintptr_t)pointer);
  } else if (item->weft_kind == WEFT_TO_CODE) {
    add_patch(tracer->cargo, spot, (struct weft_spot){WEFT_IN_MODULE, 0, (uintptr_t)pointer});
    if (!weft_is_in_module((uintptr_t)pointer))
      tracer->obstacle = "it may call a function that the other ranks have not loaded";
  }
}

/* Follows the pointers that the items inside `outer` place in one element. */
static void scan_element(struct tracer *tracer, const struct weft_luggage *outer,
                         const struct view *view, uintptr_t element) {
  for (const struct weft_luggage *item = outer + 1;
       item < tracer->end && item->weft_depth > outer->weft_depth; item++)
    for (long step = 0; item->weft_depth == outer->weft_depth + 1 && step < item->weft_count;
         step++) {
      const uintptr_t home = element + (uintptr_t)(item->weft_offset + step * item->weft_stride);
      if (home >= view->span.start && home + sizeof(void *) <= view->span.end)
        follow(tracer, item, view, home);
    }
}

static void scan_root(struct tracer *tracer, const struct weft_luggage *item, const void *bytes,
                      size_t size, struct weft_spot spot) {
  const struct view view = {bytes, {(uintptr_t)bytes, (uintptr_t)bytes + size}, spot};
  scan_element(tracer, item, &view, view.span.start);
}

static void add_variable(struct tracer *tracer, const struct weft_luggage *item) {
  const struct weft_spot spot = {WEFT_IN_MODULE, 0, (uintptr_t)item->weft_address};
  if (!weft_is_in_module(spot.address)) {
    tracer->obstacle = "the other ranks cannot find a global that it reads";
    return;
  }
  add_crate(tracer->cargo, spot, (size_t)item->weft_size);
  scan_root(tracer, item, (const void *)item->weft_address, (size_t)item->weft_size, spot);
}

const char *weft_trace_luggage(struct weft_cargo *cargo, const struct weft_process *process,
                               const struct weft_traveller *traveller) {
  struct tracer tracer = {cargo, process->network, traveller->luggage + traveller->luggage_count,
                          NULL};
  if (!weft_is_in_module((uintptr_t)process->kind->weft_run))
    return "the other ranks have not loaded its code";
  for (const struct weft_luggage *item = traveller->luggage; item < tracer.end; item++)
    if (item->weft_kind == WEFT_VARIABLE)
      add_variable(&tracer, item);
    else if (item->weft_kind == WEFT_ARGUMENTS)
      scan_root(&tracer, item, process->arguments, process->kind->weft_argument_size,
                (struct weft_spot){WEFT_IN_ARGUMENTS, process->index, 0});
  return tracer.obstacle;
}
