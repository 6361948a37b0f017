/* The buffers of one channel, which its two ends use without a lock.
 *
 * Packets are released in any order, so the ring holds the numbers of buffers and not the buffers.
 * Packet k travels in buffer ring[k % capacity], and release k writes there the buffer that packet
 * k + capacity will get. Releases in order write nothing new, and the ring stays in both caches. */
#ifndef WEFT_RUNTIME_MCAPI_CHANNEL_H
#define WEFT_RUNTIME_MCAPI_CHANNEL_H

#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/heap.h"
#include "runtime/mcapi/node.h"

#include <string.h>

struct packet {
  unsigned size;
  unsigned buffer; /* with the next, lets a release find its way from the pointer alone */
  mcapi_endpoint_t receiver;
  _Alignas(MCAPI_BUF_ALIGN) unsigned char bytes[];
};

/* What one end writes often, and the other reads only to wake it. */
struct side {
  _Alignas(WEFT_LINE_PAIR) unsigned count; /* packets sent, or received */
  unsigned position;                       /* count % capacity */
  unsigned limit; /* count can reach this without a look at the other end */
  atomic_bool awaited;
};

struct channel {
  cell link;  /* the heap's */
  cell ended; /* what transfers report, once an end has closed or gone */
  unsigned capacity, payload;
  unsigned sending_node, receiving_node;
  mcapi_endpoint_t receiving_endpoint;
  size_t stride, first_buffer, bytes;

  _Alignas(WEFT_LINE_PAIR) atomic_uint sent;
  _Alignas(WEFT_LINE_PAIR) atomic_uint released;
  struct side sender, receiver;
  _Alignas(WEFT_LINE_PAIR) unsigned release_count, release_position;
  _Alignas(WEFT_LINE_PAIR) unsigned ring[];
  /* Then, each apart: a flag for each buffer that the program holds; the buffers. */
};

/* Zero if there is no room. The caller holds the lock. */
unsigned weft_mcapi_make_channel(struct shared *shared, const struct endpoint *from,
                                 const struct endpoint *to, unsigned kind);

static inline struct channel *channel_of(struct shared *shared, const struct endpoint *endpoint) {
  return address_of(shared, endpoint->channel);
}

/* The handle of an open end is its endpoint. The channel lives until this node closes it. */
static inline struct channel *open_channel(const struct node *node, mcapi_endpoint_t handle,
                                           unsigned role) {
  const struct endpoint *const endpoint = own_endpoint(node, handle);
  if (!endpoint || endpoint->phase != OPEN || endpoint->role != role)
    return NULL;
  return channel_of(node->shared, endpoint);
}

static inline size_t flags_offset(unsigned capacity) {
  return sizeof(struct channel) + weft_round_up(capacity * sizeof(unsigned), WEFT_LINE_PAIR);
}

static inline bool *held_flags(struct channel *channel) {
  return (bool *)channel + flags_offset(channel->capacity);
}

static inline struct packet *packet_in(struct channel *channel, unsigned buffer) {
  return (struct packet *)((char *)channel + channel->first_buffer + buffer * channel->stride);
}

static inline unsigned unreleased_count(const struct channel *channel) {
  const unsigned released = channel->released; /* first, so that it cannot have passed the other */
  return channel->sent - released;
}

static inline unsigned after(const struct channel *channel, unsigned position) {
  return position + 1 == channel->capacity ? 0 : position + 1;
}

static inline void step(const struct channel *channel, struct side *side) {
  atomic_store_explicit(&side->awaited, false, memory_order_relaxed);
  side->position = after(channel, side->position);
  side->count++;
}

static inline mcapi_status_t must_wait(struct side *side) {
  atomic_store_explicit(&side->awaited, true, memory_order_relaxed);
  return MCAPI_PENDING;
}

static inline mcapi_status_t put_packet(const struct node *node, struct channel *channel,
                                        const void *bytes, size_t size) {
  struct side *const side = &channel->sender;
  const mcapi_status_t ended = channel->ended;
  if (ended)
    return ended;
  if (side->count == side->limit)
    side->limit = channel->released + channel->capacity;
  if (side->count == side->limit)
    return must_wait(side);
  const unsigned buffer = channel->ring[side->position];
  struct packet *const packet = packet_in(channel, buffer);
  packet->size = (unsigned)size;
  packet->buffer = buffer;
  packet->receiver = channel->receiving_endpoint;
  if (size > 0)
    memcpy(packet->bytes, bytes, size);
  step(channel, side);
  atomic_store_explicit(&channel->sent, side->count, memory_order_release);
  ring_if_awaited(node->system, channel->receiving_node, &channel->receiver.awaited);
  return MCAPI_SUCCESS;
}

/* Success if next_buffer has a packet, which the receiver takes with a step. */
static inline mcapi_status_t look_for_packet(struct channel *channel) {
  struct side *const side = &channel->receiver;
  if (side->count != side->limit)
    return MCAPI_SUCCESS;
  const mcapi_status_t ended = channel->ended; /* first, so that no last packet is missed */
  side->limit = channel->sent;
  if (side->count != side->limit)
    return MCAPI_SUCCESS;
  return ended ? ended : must_wait(side);
}

static inline unsigned next_buffer(const struct channel *channel) {
  return channel->ring[channel->receiver.position];
}

static inline void release_buffer(const struct node *node, struct channel *channel,
                                  unsigned buffer) {
  unsigned *const entry = &channel->ring[channel->release_position];
  if (*entry != buffer)
    *entry = buffer;
  channel->release_position = after(channel, channel->release_position);
  atomic_store_explicit(&channel->released, ++channel->release_count, memory_order_release);
  ring_if_awaited(node->system, channel->sending_node, &channel->sender.awaited);
}

/* The whole of a call that asks how many receives would not block. */
mcapi_uint_t weft_mcapi_available(mcapi_endpoint_t handle, unsigned kind, mcapi_status_t *status);

#endif
