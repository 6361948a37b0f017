/* Channels lie in one stretch of addresses that is never unmapped. So one comparison tells whether
 * a pointer is safe to follow, however stale or wild it is. */
#ifndef WEFT_RUNTIME_CHANNELS_TABLE_H
#define WEFT_RUNTIME_CHANNELS_TABLE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weft_slot_table {
  size_t slot_size, slot_limit;
  _Atomic(char *) start;
  atomic_size_t used; /* in bytes, as are the next two */
  size_t writable, reserved;
  void *spare; /* a list through the first word of each slot */
};

/* Of the channels that belong to networks. */
extern struct weft_slot_table weft_channel_table __attribute__((visibility("hidden")));

/* A new slot is zeroed; a spare one is as it was left, but for its first word. */
void *weft_take_slot(struct weft_slot_table *table);
void weft_put_slot_away(struct weft_slot_table *table, void *slot);

static inline bool weft_points_into(const struct weft_slot_table *table, const void *pointer) {
  const size_t used = atomic_load_explicit(&table->used, memory_order_acquire);
  const char *const start = atomic_load_explicit(&table->start, memory_order_relaxed);
  return (uintptr_t)pointer - (uintptr_t)start < used;
}

/* The size is given again, so that the division is by a constant. */
static inline bool weft_is_slot(const struct weft_slot_table *table, const void *pointer,
                                size_t size) {
  return weft_points_into(table, pointer) && ((const char *)pointer - table->start) % size == 0;
}

#endif
