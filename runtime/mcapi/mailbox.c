#include "runtime/mcapi/mailbox.h"

#include "runtime/mcapi/heap.h"
#include "runtime/mcapi/lock.h"

#include <string.h>

static struct message *message_at(struct shared *shared, unsigned block) {
  return address_of(shared, block);
}

bool weft_mcapi_add_message(struct shared *shared, struct endpoint *endpoint,
                            mcapi_priority_t priority, const void *bytes, size_t size) {
  const unsigned block = weft_mcapi_allocate(shared, sizeof(struct message) + size);
  if (!block)
    return false;
  struct message *const message = message_at(shared, block);
  message->size = (unsigned)size;
  if (size > 0)
    memcpy(message->bytes, bytes, size);
  struct queue *const queue = &endpoint->queues[priority];
  cell *const link = queue->first ? &message_at(shared, queue->last)->next : &queue->first;
  weft_mcapi_store(shared, link, block);
  weft_mcapi_store(shared, &queue->last, block);
  weft_mcapi_store(shared, &endpoint->message_count, endpoint->message_count + 1);
  return true;
}

static struct queue *most_urgent(struct endpoint *endpoint) {
  struct queue *queue = endpoint->queues;
  while (!queue->first)
    queue++;
  return queue;
}

const struct message *weft_mcapi_next_message(struct shared *shared, struct endpoint *endpoint) {
  return message_at(shared, most_urgent(endpoint)->first);
}

void weft_mcapi_drop_message(struct shared *shared, struct endpoint *endpoint) {
  struct queue *const queue = most_urgent(endpoint);
  const unsigned block = queue->first;
  const struct message *const message = message_at(shared, block);
  weft_mcapi_store(shared, &queue->first, message->next);
  weft_mcapi_store(shared, &endpoint->message_count, endpoint->message_count - 1);
  weft_mcapi_free(shared, block, sizeof *message + message->size);
}
