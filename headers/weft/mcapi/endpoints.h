/* A node's endpoints: created, connected, opened and closed. */
#ifndef WEFT_MCAPI_ENDPOINTS_H
#define WEFT_MCAPI_ENDPOINTS_H

#include <weft/mcapi/model.h>

static void weft_expect_success(mcapi_status_t status, const char *action, const char *subject) {
  char text[64] = "";
  if (status == MCAPI_SUCCESS || status == MCAPI_PENDING)
    return;
  mcapi_display_status(status, text, sizeof text);
  weft_halt(NULL, 0, "MCAPI cannot %s '%s': %s", action, subject, text);
}

static unsigned weft_node_number(const struct weft_process *process) {
  return process->network->first_node + process->plan->node;
}

#ifndef WEFT_MCAPI_NO_ATTRIBUTES
/* A runtime may lack an attribute, or fix its value. */
static void weft_set_attribute(const struct weft_channel *channel, mcapi_endpoint_t endpoint,
                               mcapi_uint_t number, size_t wanted) {
  const mcapi_uint_t value = (mcapi_uint_t)wanted;
  mcapi_status_t status;
  mcapi_endpoint_set_attribute(endpoint, number, &value, sizeof value, &status);
  if (status != MCAPI_ERR_ATTR_NOTSUPPORTED && status != MCAPI_ERR_ATTR_READONLY)
    weft_expect_success(status, "set the attributes of", channel->plan->name);
}
#endif

/* The lesser of what was wanted and what the runtime says that it gives. */
static size_t weft_granted(mcapi_endpoint_t endpoint, mcapi_uint_t number, size_t wanted) {
  mcapi_uint_t value = 0;
  mcapi_status_t status;
  mcapi_endpoint_get_attribute(endpoint, number, &value, sizeof value, &status);
  return status == MCAPI_SUCCESS && value > 0 ? weft_lesser_size(value, wanted) : wanted;
}

static void weft_create_endpoint(struct weft_channel *channel, struct weft_fifo_end *end) {
  const bool sends = end == &channel->writer;
  const struct weft_endpoint_plan *plan = sends ? &channel->plan->sender : &channel->plan->receiver;
  mcapi_status_t status;
  end->endpoint = mcapi_endpoint_create(plan->port, &status);
  weft_expect_success(status, "create an endpoint of", channel->plan->name);
#ifndef WEFT_MCAPI_NO_ATTRIBUTES
  weft_set_attribute(channel, end->endpoint, MCAPI_ENDP_ATTR_MEMORY_TYPE, plan->memory_type);
  weft_set_attribute(channel, end->endpoint, MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE,
                     channel->plan->packet_size);
  weft_set_attribute(channel, end->endpoint,
                     sends ? MCAPI_ENDP_ATTR_NUM_SEND_BUFFERS : MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS,
                     channel->buffer_count);
#endif
  if (sends)
    channel->packet_size =
        weft_granted(end->endpoint, MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE, channel->plan->packet_size);
}

/* The receiver does it, once the sender no longer reads the count. */
static void weft_count_buffers(struct weft_channel *channel, struct weft_fifo_end *end) {
  if (end == &channel->reader)
    channel->buffer_count =
        weft_granted(end->endpoint, MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS, channel->buffer_count);
}

static void weft_await_request(struct weft_channel *channel, struct weft_fifo_end *end) {
  size_t size;
  mcapi_status_t status;
  do
    mcapi_wait(&end->request, &size, MCAPI_TIMEOUT_INFINITE, &status);
  while (status == MCAPI_TIMEOUT);
  weft_expect_success(status, "connect, open or close", channel->plan->name);
}

/* The sender does it. */
static void weft_connect_fifo(struct weft_channel *channel, struct weft_fifo_end *end) {
  if (end != &channel->writer)
    return;
  const struct weft_process *reader = channel->reader.process;
  mcapi_status_t status;
  const mcapi_endpoint_t receiver =
      mcapi_endpoint_get(reader->plan->domain, weft_node_number(reader),
                         channel->plan->receiver.port, MCAPI_TIMEOUT_INFINITE, &status);
  weft_expect_success(status, "find the receiver of", channel->plan->name);
  mcapi_pktchan_connect_i(end->endpoint, receiver, &end->request, &status);
  weft_expect_success(status, "connect", channel->plan->name);
  weft_await_request(channel, end);
}

static void weft_start_opening(struct weft_channel *channel, struct weft_fifo_end *end) {
  mcapi_status_t status;
  if (end == &channel->writer)
    mcapi_pktchan_send_open_i(&channel->sender, end->endpoint, &end->request, &status);
  else
    mcapi_pktchan_recv_open_i(&channel->receiver, end->endpoint, &end->request, &status);
  weft_expect_success(status, "open", channel->plan->name);
}

static void weft_start_closing(struct weft_channel *channel, struct weft_fifo_end *end) {
  mcapi_status_t status;
  if (end == &channel->writer)
    mcapi_pktchan_send_close_i(channel->sender, &end->request, &status);
  else
    mcapi_pktchan_recv_close_i(channel->receiver, &end->request, &status);
  weft_expect_success(status, "close", channel->plan->name);
}

static void weft_delete_endpoint(struct weft_channel *channel, struct weft_fifo_end *end) {
  mcapi_status_t status;
  mcapi_endpoint_delete(end->endpoint, &status);
  weft_expect_success(status, "delete an endpoint of", channel->plan->name);
}

static void weft_for_endpoints(struct weft_process *process,
                               void (*act)(struct weft_channel *, struct weft_fifo_end *)) {
  for (struct weft_channel *input = process->inputs; input; input = input->reader.next)
    if (weft_is_linked(input))
      act(input, &input->reader);
  for (struct weft_channel *output = process->outputs; output; output = output->writer.next)
    if (weft_is_linked(output))
      act(output, &output->writer);
}

#endif
