#include "runtime/mpi/cargo.h"

#include "runtime/channels/failure.h"
#include "runtime/mpi/modules.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* ---- On rank 0 ---- */

static int compare_crates(const void *first, const void *second) {
  const struct weft_spot *const a = first, *const b = second;
  if (a->space != b->space || a->index != b->index)
    return a->space != b->space ? (int)a->space - (int)b->space : a->index - b->index;
  return (a->address > b->address) - (a->address < b->address);
}

/* Many processes may read one array. */
static void merge_crates(struct weft_cargo *cargo) {
  if (cargo->crate_count == 0)
    return;
  qsort(cargo->crates, (size_t)cargo->crate_count, sizeof *cargo->crates, compare_crates);
  struct weft_crate *last = cargo->crates;
  for (const struct weft_crate *next = last + 1; next < cargo->crates + cargo->crate_count;
       next++) {
    const size_t distance = next->spot.address - last->spot.address;
    if (next->spot.space != last->spot.space || next->spot.index != last->spot.index ||
        distance >= last->size)
      *++last = *next;
    else if (distance + next->size > last->size)
      last->size = distance + next->size;
  }
  cargo->crate_count = (int)(last - cargo->crates) + 1;
}

static void put_spot(struct weft_message *message, struct weft_spot spot) {
  weft_put_bytes(message, &spot, sizeof spot);
  if (spot.space == WEFT_IN_MODULE)
    weft_put_address(message, spot.address);
}

static void put_crate(struct weft_message *message, const struct weft_memory *memory,
                      struct weft_crate crate) {
  const uintptr_t start = crate.spot.address;
  put_spot(message, crate.spot);
  weft_put_number(message, (int64_t)crate.size);
  if (crate.spot.space == WEFT_IN_MODULE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    weft_put_bytes(message, (const void *)start, crate.size);
  else
    weft_copy_memory(memory, (struct weft_span){start, start + crate.size},
                     weft_extend(message, crate.size));
}

void weft_put_cargo(struct weft_message *message, struct weft_cargo *cargo) {
  merge_crates(cargo);
  weft_put_number(message, cargo->mirror_count);
  for (int index = 0; index < cargo->mirror_count; index++)
    weft_put_bytes(message, &cargo->mirrors[index].island, sizeof(struct weft_span));
  weft_put_number(message, cargo->crate_count);
  for (int index = 0; index < cargo->crate_count; index++)
    put_crate(message, cargo->memory, cargo->crates[index]);
  weft_put_number(message, cargo->patch_count);
  for (int index = 0; index < cargo->patch_count; index++) {
    put_spot(message, cargo->patches[index].pointer);
    put_spot(message, cargo->patches[index].target);
  }
}

void weft_free_cargo(struct weft_cargo *cargo) {
  free(cargo->mirrors);
  free(cargo->crates);
  free(cargo->patches);
}

/* ---- On the other rank ---- */

struct weft_mirror_copy {
  struct weft_span island;
  char *start;
};

struct unloader {
  struct weft_message *message;
  const struct weft_network *network;
  struct weft_unloaded unloaded;
};

static void take_mirror(struct weft_message *message, struct weft_mirror_copy *copy) {
  weft_take_into(message, &copy->island, sizeof copy->island);
  copy->start = mmap(NULL, weft_length_of(copy->island), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  weft_or_die(copy->start == MAP_FAILED ? NULL : copy->start);
}

static void *take_spot(const struct unloader *unloader, enum weft_space *space) {
  struct weft_spot spot;
  weft_take_into(unloader->message, &spot, sizeof spot);
  *space = spot.space;
  switch (spot.space) {
  case WEFT_IN_MODULE:
    return weft_take_address(unloader->message);
  case WEFT_IN_MIRROR: {
    const struct weft_mirror_copy *const copy = &unloader->unloaded.copies[spot.index];
    return copy->start + (spot.address - copy->island.start);
  }
  case WEFT_IN_ARGUMENTS:
    return (char *)unloader->network->processes[spot.index]->arguments + spot.address;
  default:
    return unloader->network->channels[spot.index];
  }
}

static void take_crate(const struct unloader *unloader) {
  enum weft_space space;
  void *const start = take_spot(unloader, &space);
  const size_t size = (size_t)weft_take_number(unloader->message);
  if (space == WEFT_IN_MIRROR && mprotect(start, size, PROT_READ | PROT_WRITE) != 0)
    weft_or_die(NULL);
  weft_take_into(unloader->message, start, size);
}

static void take_patch(const struct unloader *unloader) {
  enum weft_space space;
  void *const pointer = take_spot(unloader, &space);
  const void *const target = take_spot(unloader, &space);
  memcpy(pointer, &target, sizeof target);
}

struct weft_unloaded weft_take_cargo(struct weft_message *message,
                                     const struct weft_network *network) {
  const int count = (int)weft_take_number(message);
  const struct unloader unloader = {
      message, network, {weft_zeros_or_die(count, sizeof(struct weft_mirror_copy)), count}};
  for (int index = 0; index < count; index++)
    take_mirror(message, &unloader.unloaded.copies[index]);
  for (int64_t left = weft_take_number(message); left > 0; left--)
    take_crate(&unloader);
  for (int64_t left = weft_take_number(message); left > 0; left--)
    take_patch(&unloader);
  return unloader.unloaded;
}

void weft_free_unloaded(struct weft_unloaded unloaded) {
  for (int index = 0; index < unloaded.count; index++) {
    const struct weft_mirror_copy *const copy = &unloaded.copies[index];
    munmap(copy->start, weft_length_of(copy->island));
  }
  free(unloaded.copies);
}
