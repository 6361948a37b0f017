#include "runtime/channels/table.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/global_lock.h"
#include "runtime/channels/model.h"
#include "runtime/channels/sanitizers.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { STEP = 64 << 10, SHARE_OF_ADDRESSES = 16 };

struct weft_slot_table weft_channel_table = {.slot_size = sizeof(struct weft_channel),
                                             .slot_limit = 1 << 22};

static bool reserve(struct weft_slot_table *table) {
  size_t size = table->slot_size * table->slot_limit;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / SHARE_OF_ADDRESSES < size)
    size = limit.rlim_cur / SHARE_OF_ADDRESSES / STEP * STEP;
  char *const start =
      mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return false;
  table->start = start;
  table->reserved = size;
  if (weft_lsan_add_roots)
    weft_lsan_add_roots(start, size);
  return true;
}

static bool extend(struct weft_slot_table *table) {
  if ((!table->start && !reserve(table)) || table->writable == table->reserved ||
      mprotect(table->start + table->writable, STEP, PROT_READ | PROT_WRITE) != 0)
    return false;
  table->writable += STEP;
  return true;
}

/* One slot's worth of slack keeps a pointer into the middle of the last slot safe too. */
static void *add_slot(struct weft_slot_table *table) {
  if (table->used + 2 * table->slot_size > table->writable && !extend(table))
    return NULL;
  return table->start + atomic_fetch_add(&table->used, table->slot_size);
}

void *weft_take_slot(struct weft_slot_table *table) {
  weft_lock_globals();
  void **slot = table->spare;
  if (slot)
    table->spare = *slot;
  else
    slot = add_slot(table);
  weft_unlock_globals();
  if (!slot)
    weft_die(WEFT_NOWHERE, "there is no room for more than %zu channels",
             table->used / table->slot_size);
  return slot;
}

void weft_put_slot_away(struct weft_slot_table *table, void *slot) {
  weft_lock_globals();
  *(void **)slot = table->spare;
  table->spare = slot;
  weft_unlock_globals();
}
