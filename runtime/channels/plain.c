/* Nothing says when a plain channel is done with, so all but its bytes stays until the exit. */
#include "runtime/channels/plain.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/table.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SIZE = 256 };

struct weft_plain_queue {
  char *name, *bytes;
  const struct weft_process *opener;
  uint32_t size, head, tail;
  bool has_ended;
};

static struct weft_slot_table queues = {.slot_size = sizeof(struct weft_plain_queue),
                                        .slot_limit = 1 << 26};

/* A block is part of the code that opened its network. */
static const struct weft_process *actor(const struct weft_process *self) {
  while (self && !self->network)
    self = self->beneath;
  return self;
}

struct weft_channel *weft_open_plain(const struct weft_process *self, const char *name) {
  struct weft_plain_queue *const queue = weft_take_slot(&queues);
  *queue = (struct weft_plain_queue){.name = weft_or_die(strdup(name)), .opener = actor(self)};
  return (void *)queue;
}

struct weft_plain_queue *weft_as_plain(const struct weft_process *self,
                                       struct weft_channel *channel) {
  struct weft_plain_queue *const queue = (void *)channel;
  return weft_is_slot(&queues, queue, sizeof *queue) && queue->opener == actor(self) ? queue : NULL;
}

bool weft_read_plain(struct weft_plain_queue *queue, void *data, size_t size) {
  const size_t stored = queue->tail - queue->head;
  const size_t part = weft_smaller(size, stored);
  if (part > 0)
    memcpy(data, queue->bytes + queue->head, part);
  queue->head += part;
  if (part == stored) {
    free(queue->bytes);
    queue->bytes = NULL;
    queue->size = queue->head = queue->tail = 0;
  }
  queue->has_ended |= part < size;
  return part == size;
}

/* Leaves as much room again as is in use, so that the moves cost little for each byte. */
static void make_room(struct weft_plain_queue *queue, size_t more) {
  const size_t stored = queue->tail - queue->head;
  if (queue->head > 0)
    memmove(queue->bytes, queue->bytes + queue->head, stored);
  queue->head = 0;
  queue->tail = stored;
  queue->size = 2 * stored + more + LEAST_SIZE;
  queue->bytes = weft_or_die(realloc(queue->bytes, queue->size));
}

void weft_write_plain(struct weft_plain_queue *queue, const void *data, size_t size,
                      struct weft_place place) {
  if (size == 0)
    return;
  if (queue->has_ended)
    weft_die(place,
             "'%s' is written after it was read to its end: the processes run one after another "
             "here, and feedback needs a '#pragma weft network' block that `weft cc` has rewritten",
             queue->name);
  if (size > WEFT_CAPACITY_LIMIT - (queue->tail - queue->head))
    weft_die(place,
             "'%s' would hold more than %d MiB: the processes run one after another here, and an "
             "endless source needs a '#pragma weft network' block that `weft cc` has rewritten",
             queue->name, WEFT_CAPACITY_LIMIT >> 20);
  if (size > queue->size - queue->tail)
    make_room(queue, size);
  memcpy(queue->bytes + queue->tail, data, size);
  queue->tail += size;
}
