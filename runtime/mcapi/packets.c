/* Transfers on packet channels. A blocking call builds a request only when it has to wait. */
#include "runtime/mcapi/channel.h"
#include "runtime/mcapi/requests.h"

static inline mcapi_status_t try_send(const struct node *node, mcapi_endpoint_t handle,
                                      const void *buffer, size_t size, bool has_turn) {
  struct channel *const channel = open_channel(node, handle, PACKETS | SENDS);
  if (!buffer && size > 0)
    return MCAPI_ERR_PARAMETER;
  if (!channel)
    return MCAPI_ERR_CHAN_INVALID;
  if (size > channel->payload)
    return MCAPI_ERR_PKT_SIZE;
  return has_turn ? put_packet(node, channel, buffer, size) : MCAPI_PENDING;
}

static inline mcapi_status_t try_receive(const struct node *node, mcapi_endpoint_t handle,
                                         void **buffer, size_t *size, bool has_turn) {
  struct channel *const channel = open_channel(node, handle, PACKETS | RECEIVES);
  if (!buffer || !size)
    return MCAPI_ERR_PARAMETER;
  if (!channel)
    return MCAPI_ERR_CHAN_INVALID;
  const mcapi_status_t status = has_turn ? look_for_packet(channel) : MCAPI_PENDING;
  if (status != MCAPI_SUCCESS)
    return status;
  const unsigned number = next_buffer(channel);
  struct packet *const packet = packet_in(channel, number);
  held_flags(channel)[number] = true;
  step(channel, &channel->receiver);
  *buffer = packet->bytes;
  *size = packet->size;
  return MCAPI_SUCCESS;
}

static mcapi_status_t attempt_send(struct node *node, struct request *request) {
  const mcapi_status_t status =
      try_send(node, request->endpoint, request->input, request->size, !request->ahead);
  if (status == MCAPI_SUCCESS)
    request->moved = request->size;
  return status;
}

static mcapi_status_t attempt_receive(struct node *node, struct request *request) {
  return try_receive(node, request->endpoint, request->output, &request->moved, !request->ahead);
}

static const struct operation sending = {.attempt = attempt_send};
static const struct operation receiving = {.attempt = attempt_receive};

static struct request send_of(mcapi_endpoint_t handle, const void *buffer, size_t size) {
  return (struct request){&sending, handle, .endpoint = handle, .input = buffer, .size = size};
}

static struct request receive_of(mcapi_endpoint_t handle, void **buffer) {
  return (struct request){&receiving, handle, .endpoint = handle, .output = buffer};
}

static mcapi_status_t send_now(struct node *node, mcapi_endpoint_t handle, const void *buffer,
                               size_t size) {
  const mcapi_status_t status = try_send(node, handle, buffer, size, !node->first_pending);
  if (status != MCAPI_PENDING)
    return status;
  struct request request = send_of(handle, buffer, size);
  return weft_mcapi_perform(node, &request, timeout_of(node, handle));
}

static mcapi_status_t receive_now(struct node *node, mcapi_endpoint_t handle, void **buffer,
                                  size_t *size) {
  const mcapi_status_t status = try_receive(node, handle, buffer, size, !node->first_pending);
  if (status != MCAPI_PENDING)
    return status;
  struct request request = receive_of(handle, buffer);
  weft_mcapi_perform(node, &request, timeout_of(node, handle));
  *size = request.moved;
  return request.status;
}

static bool is_in_heap(const struct node *node, const void *pointer) {
  const uintptr_t offset = (uintptr_t)pointer - (uintptr_t)node->shared;
  return offset >= HEAP_START && offset <= node->system->bytes;
}

/* Finds the channel and the number of a buffer on which this node receives. The pointer may be
 * anything, so the header before it counts only if it leads back to the same place. */
static inline struct channel *trace(const struct node *node, const void *buffer, unsigned *number) {
  if (!is_in_heap(node, buffer) || (uintptr_t)buffer % MCAPI_BUF_ALIGN != 0)
    return NULL;
  const struct packet *const packet = (const struct packet *)buffer - 1;
  struct channel *const channel = open_channel(node, packet->receiver, PACKETS | RECEIVES);
  *number = packet->buffer;
  if (!channel || *number >= channel->capacity || packet_in(channel, *number) != packet)
    return NULL;
  return channel;
}

static mcapi_status_t release(const struct node *node, const void *buffer) {
  unsigned number;
  struct channel *const channel = trace(node, buffer, &number);
  if (!channel || !held_flags(channel)[number])
    return MCAPI_ERR_BUF_INVALID;
  held_flags(channel)[number] = false;
  release_buffer(node, channel, number);
  return MCAPI_SUCCESS;
}

/* A send copies, so the program's own buffer is free once no send of it is pending. */
static mcapi_status_t test_release(struct node *node, const void *buffer) {
  if (!buffer)
    return MCAPI_ERR_BUF_INVALID;
  weft_mcapi_advance(node);
  for (const struct request *request = node->first_pending; request; request = request->next)
    if (request->operation == &sending && request->input == buffer)
      return MCAPI_PENDING;
  if (!is_in_heap(node, buffer))
    return MCAPI_SUCCESS;
  unsigned number;
  struct channel *const channel = trace(node, buffer, &number);
  if (!channel)
    return MCAPI_ERR_BUF_INVALID;
  return held_flags(channel)[number] ? MCAPI_PENDING : MCAPI_SUCCESS;
}

void mcapi_pktchan_send_i(mcapi_pktchan_send_hndl_t handle, const void *buffer, size_t size,
                          mcapi_request_t *request, mcapi_status_t *status) {
  AS_NODE(status, weft_mcapi_post(node, send_of(handle, buffer, size), request));
}

void mcapi_pktchan_send(mcapi_pktchan_send_hndl_t handle, const void *buffer, size_t size,
                        mcapi_status_t *status) {
  AS_NODE(status, send_now(node, handle, buffer, size));
}

void mcapi_pktchan_recv_i(mcapi_pktchan_recv_hndl_t handle, void **buffer, mcapi_request_t *request,
                          mcapi_status_t *status) {
  AS_NODE(status, weft_mcapi_post(node, receive_of(handle, buffer), request));
}

void mcapi_pktchan_recv(mcapi_pktchan_recv_hndl_t handle, void **buffer, size_t *received,
                        mcapi_status_t *status) {
  AS_NODE(status, receive_now(node, handle, buffer, received));
}

mcapi_uint_t mcapi_pktchan_available(mcapi_pktchan_recv_hndl_t handle, mcapi_status_t *status) {
  return weft_mcapi_available(handle, PACKETS, status);
}

void mcapi_pktchan_release(const void *buffer, mcapi_status_t *status) {
  AS_NODE(status, release(node, buffer));
}

mcapi_boolean_t mcapi_pktchan_release_test(const void *buffer, mcapi_status_t *status) {
  mcapi_status_t outcome;
  AS_NODE(&outcome, test_release(node, buffer));
  report(status, outcome);
  return outcome == MCAPI_SUCCESS;
}
