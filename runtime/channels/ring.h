/* The bytes of a channel: a ring of exactly its capacity, with one writer, one reader and no lock.
 * Each end remembers how far it may go, and looks at the other's position only when it gets there.
 */
#ifndef WEFT_RUNTIME_CHANNELS_RING_H
#define WEFT_RUNTIME_CHANNELS_RING_H

#include "runtime/channels/gate.h"
#include "runtime/channels/model.h"

/* Sets the end's cursor and run anew, and returns the run. To a writer whose reader has gone, the
 * whole ring is free. */
size_t weft_measure_run(struct weft_end *end);

/* Makes the capacity of a channel that grows at least `size`, as far as the limit allows. */
void weft_raise_capacity(struct weft_channel *channel, size_t size);

/* Takes now the memory that the first write would. False if there is none. */
bool weft_make_ring(struct weft_channel *channel);

/* For one who stands in at an end, and knows that there is room, or that the bytes are there. */
void weft_fill_ring(struct weft_channel *channel, const char *bytes, size_t size);
void weft_skip_in_ring(struct weft_end *end, size_t size);
/* For the reader: the run of stored bytes at a position that it has not passed. */
size_t weft_peek_ring(const struct weft_channel *channel, uint64_t position, const char **bytes);

void weft_free_ring(struct weft_channel *channel);

/* Bytes that wait for a read end, or are free for a write end. Any thread may ask. */
static inline size_t weft_available(const struct weft_end *end) {
  const struct weft_channel *const channel = end->channel;
  const uint64_t read = channel->ends[WEFT_READING].position;
  const size_t stored = channel->ends[WEFT_WRITING].position - read;
  return weft_is_write_end(end) ? channel->capacity - stored : stored;
}

static inline bool weft_is_ready(const struct weft_end *end) {
  return weft_available(end) > 0 || weft_opposite(end)->closed;
}

/* Whether someone sleeps at this end who need not. */
static inline bool weft_has_overslept(const struct weft_end *end) {
  return weft_opposite(end)->sleeper && weft_is_ready(end);
}

static inline void weft_wake_if_overslept(const struct weft_end *end) {
  if (weft_has_overslept(end))
    weft_wake_opposite(weft_opposite(end));
}

/* No fence parts the store from the load, so a process that parks just now may be missed. Whoever
 * parks, idles or watches makes up for that. */
static inline void weft_advance(struct weft_end *end, size_t size) {
  end->cursor += size;
  end->run -= size;
  end->moved += size;
  atomic_store_explicit(&end->position, end->moved, memory_order_release);
  atomic_signal_fence(memory_order_seq_cst);
  if (atomic_load_explicit(&end->sleeper, memory_order_relaxed))
    weft_tell_opposite(end);
}

#endif
