/* A ring grows without the reader's help: the writer goes on in a larger segment, and the reader
 * follows the link when it has emptied the old one. */
#include "runtime/channels/ring.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"

#include <stdlib.h>
#include <string.h>
#include <weft/capacity.h>

struct weft_segment {
  _Atomic(struct weft_segment *) next;
  uint64_t start; /* the position of the first byte that was written to it */
  size_t size;
  alignas(WEFT_CACHE_LINE) char bytes[];
};

void weft_raise_capacity(struct weft_channel *channel, size_t size) {
  size_t old = channel->capacity;
  while (channel->grows && old < size && old < WEFT_CAPACITY_LIMIT) {
    const size_t raised = old ? 2 * old : weft_first_capacity(channel->network->channel_count);
    if (atomic_compare_exchange_strong(&channel->capacity, &old, raised))
      old = raised;
  }
}

static _Atomic(struct weft_segment *) *link_after(const struct weft_end *end) {
  return end->segment ? &end->segment->next : &end->channel->first_segment;
}

static bool add_segment(struct weft_end *end, size_t size) {
  void *memory;
  if (size > SIZE_MAX / 2 ||
      posix_memalign(&memory, WEFT_CACHE_LINE, sizeof(struct weft_segment) + size) != 0)
    return false;
  struct weft_segment *const segment = memory;
  atomic_init(&segment->next, NULL);
  segment->start = end->moved;
  segment->size = size;
  atomic_store(link_after(end), segment);
  end->segment = segment;
  return true;
}

bool weft_make_ring(struct weft_channel *channel) {
  struct weft_end *const end = &channel->ends[WEFT_WRITING];
  weft_raise_capacity(channel, 1);
  return end->segment || add_segment(end, channel->capacity);
}

static size_t count_free(struct weft_end *end) {
  struct weft_channel *const channel = end->channel;
  if (!end->segment)
    weft_raise_capacity(channel, 1);
  const size_t capacity = channel->capacity;
  if ((!end->segment || end->segment->size < capacity) && !add_segment(end, capacity))
    weft_die(end->first_use, "there is not enough memory for the %zu bytes of '%s'", capacity,
             weft_channel_label(channel).text);
  const struct weft_end *const reader = &channel->ends[WEFT_READING];
  return reader->closed ? capacity : capacity - (end->moved - reader->position);
}

/* The position is read first, so that no link that it has passed can be missed. */
static size_t count_stored(struct weft_end *end) {
  const uint64_t written = end->channel->ends[WEFT_WRITING].position;
  if (written == end->moved)
    return 0;
  struct weft_segment *next;
  while ((next = *link_after(end)) && next->start == end->moved) {
    free(end->segment);
    end->segment = next;
  }
  return (next && next->start < written ? next->start : written) - end->moved;
}

size_t weft_measure_run(struct weft_end *end) {
  const size_t count = weft_is_write_end(end) ? count_free(end) : count_stored(end);
  struct weft_segment *const segment = end->segment;
  if (count == 0 || !segment)
    return end->run = 0;
  const size_t offset = (end->moved - segment->start) % segment->size;
  end->cursor = segment->bytes + offset;
  return end->run = weft_smaller(count, segment->size - offset);
}

static size_t measure_part(struct weft_end *end, size_t size) {
  return size > 0 ? weft_smaller(weft_measure_run(end), size) : 0;
}

void weft_fill_ring(struct weft_channel *channel, const char *bytes, size_t size) {
  struct weft_end *const end = &channel->ends[WEFT_WRITING];
  for (size_t done = 0, part; (part = measure_part(end, size - done)) > 0; done += part) {
    memcpy(end->cursor, bytes + done, part);
    weft_advance(end, part);
  }
}

void weft_skip_in_ring(struct weft_end *end, size_t size) {
  for (size_t part; (part = measure_part(end, size)) > 0; size -= part)
    weft_advance(end, part);
}

size_t weft_peek_ring(const struct weft_channel *channel, uint64_t position, const char **bytes) {
  const uint64_t written = channel->ends[WEFT_WRITING].position;
  if (written == position)
    return 0;
  const struct weft_segment *segment = channel->ends[WEFT_READING].segment, *next;
  if (!segment)
    segment = channel->first_segment;
  while ((next = segment->next) && next->start <= position)
    segment = next;
  const size_t count = (next && next->start < written ? next->start : written) - position;
  const size_t offset = (position - segment->start) % segment->size;
  *bytes = segment->bytes + offset;
  return weft_smaller(count, segment->size - offset);
}

void weft_free_ring(struct weft_channel *channel) {
  struct weft_segment *segment = channel->ends[WEFT_READING].segment;
  if (!segment)
    segment = channel->first_segment;
  while (segment) {
    struct weft_segment *const next = segment->next;
    free(segment);
    segment = next;
  }
}
