/* A scalar is a packet whose size is its width, and which is released as it is received. */
#include "runtime/mcapi/channel.h"
#include "runtime/mcapi/progress.h"

static mcapi_status_t attempt_send(struct node *node, struct request *request) {
  struct channel *const channel = open_channel(node, request->endpoint, SCALARS | SENDS);
  if (!channel)
    return MCAPI_ERR_CHAN_INVALID;
  return request->ahead ? MCAPI_PENDING : put_packet(node, channel, request->input, request->size);
}

static mcapi_status_t attempt_receive(struct node *node, struct request *request) {
  struct channel *const channel = open_channel(node, request->endpoint, SCALARS | RECEIVES);
  if (!channel)
    return MCAPI_ERR_CHAN_INVALID;
  const mcapi_status_t status = request->ahead ? MCAPI_PENDING : look_for_packet(channel);
  if (status != MCAPI_SUCCESS)
    return status;
  const unsigned buffer = next_buffer(channel);
  const struct packet *const packet = packet_in(channel, buffer);
  if (packet->size != request->size)
    return MCAPI_ERR_GENERAL;
  memcpy(request->output, packet->bytes, request->size);
  step(channel, &channel->receiver);
  release_buffer(node, channel, buffer);
  return MCAPI_SUCCESS;
}

static void send_scalar(mcapi_endpoint_t handle, const void *value, size_t size,
                        mcapi_status_t *status) {
  static const struct operation operation = {.attempt = attempt_send};
  struct request request = {&operation, handle, .endpoint = handle, .input = value, .size = size};
  AS_NODE(status, weft_mcapi_perform(node, &request, timeout_of(node, handle)));
}

static void receive_scalar(mcapi_endpoint_t handle, void *value, size_t size,
                           mcapi_status_t *status) {
  static const struct operation operation = {.attempt = attempt_receive};
  struct request request = {&operation, handle, .endpoint = handle, .output = value, .size = size};
  AS_NODE(status, weft_mcapi_perform(node, &request, timeout_of(node, handle)));
}

#define DEFINE_TRANSFERS(width)                                                                    \
  void mcapi_sclchan_send_uint##width(mcapi_sclchan_send_hndl_t handle,                            \
                                      mcapi_uint##width##_t value, mcapi_status_t *status) {       \
    send_scalar(handle, &value, sizeof value, status);                                             \
  }                                                                                                \
  mcapi_uint##width##_t mcapi_sclchan_recv_uint##width(mcapi_sclchan_recv_hndl_t handle,           \
                                                       mcapi_status_t *status) {                   \
    mcapi_uint##width##_t value = 0;                                                               \
    receive_scalar(handle, &value, sizeof value, status);                                          \
    return value;                                                                                  \
  }

DEFINE_TRANSFERS(8)
DEFINE_TRANSFERS(16)
DEFINE_TRANSFERS(32)
DEFINE_TRANSFERS(64)

mcapi_uint_t mcapi_sclchan_available(mcapi_sclchan_recv_hndl_t handle, mcapi_status_t *status) {
  return weft_mcapi_available(handle, SCALARS, status);
}
