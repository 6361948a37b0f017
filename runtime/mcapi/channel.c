#include "runtime/mcapi/channel.h"

#include "runtime/mcapi/progress.h"

unsigned weft_mcapi_make_channel(struct shared *shared, const struct endpoint *from,
                                 const struct endpoint *to, unsigned kind) {
  const unsigned capacity = to->attributes[MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS];
  const unsigned payload =
      kind == SCALARS ? sizeof(uint64_t) : to->attributes[MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE];
  const size_t stride = sizeof(struct packet) + weft_round_up(payload, MCAPI_BUF_ALIGN);
  const size_t first_buffer = flags_offset(capacity) + weft_round_up(capacity, WEFT_LINE_PAIR);
  const size_t bytes = first_buffer + capacity * stride;
  const unsigned block = weft_mcapi_allocate(shared, bytes);
  if (!block)
    return 0;
  struct channel *const channel = address_of(shared, block);
  memset(channel, 0, first_buffer);
  channel->capacity = capacity;
  channel->payload = payload;
  channel->sending_node = from->owner;
  channel->receiving_node = to->owner;
  channel->receiving_endpoint = to->handle;
  channel->stride = stride;
  channel->first_buffer = first_buffer;
  channel->bytes = bytes;
  for (unsigned buffer = 0; buffer < capacity; buffer++)
    channel->ring[buffer] = buffer;
  return block;
}

static mcapi_status_t count_packets(struct node *node, mcapi_endpoint_t handle, unsigned kind,
                                    mcapi_uint_t *count) {
  const struct channel *const channel = open_channel(node, handle, kind | RECEIVES);
  if (!channel)
    return MCAPI_ERR_CHAN_INVALID;
  weft_mcapi_advance(node);
  *count = channel->sent - channel->receiver.count;
  return MCAPI_SUCCESS;
}

mcapi_uint_t weft_mcapi_available(mcapi_endpoint_t handle, unsigned kind, mcapi_status_t *status) {
  mcapi_uint_t count = 0;
  AS_NODE(status, count_packets(node, handle, kind, &count));
  return count;
}
