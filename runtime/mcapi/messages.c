/* Messages are copied into the receiver's mailbox, and out of it, under the lock. */
#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/mailbox.h"
#include "runtime/mcapi/requests.h"

#include <string.h>

static mcapi_status_t check_send(const struct endpoint *from, const struct endpoint *to,
                                 const struct request *request) {
  if (!request->input && request->size > 0)
    return MCAPI_ERR_PARAMETER;
  if (!from || !to)
    return MCAPI_ERR_ENDP_INVALID;
  if (from->channel || to->channel)
    return MCAPI_ERR_GENERAL;
  if (request->size > from->attributes[MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE] ||
      request->size > to->attributes[MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE])
    return MCAPI_ERR_MSG_SIZE;
  if (request->priority >= to->attributes[MCAPI_ENDP_ATTR_NUM_PRIORITIES])
    return MCAPI_ERR_PRIORITY;
  return MCAPI_SUCCESS;
}

static mcapi_status_t attempt_send(struct node *node, struct request *request) {
  struct shared *const shared = node->shared;
  struct endpoint *const to = endpoint_of(shared, request->destination);
  const mcapi_status_t status = check_send(own_endpoint(node, request->endpoint), to, request);
  if (status != MCAPI_SUCCESS)
    return status;
  if (request->ahead || is_mailbox_full(to)) {
    weft_mcapi_watch(shared, hash_of_endpoint(shared, to), node->index);
    return MCAPI_PENDING;
  }
  if (!weft_mcapi_add_message(shared, to, request->priority, request->input, request->size))
    return MCAPI_ERR_MEM_LIMIT;
  request->moved = request->size;
  weft_mcapi_notify(shared, to->owner);
  return MCAPI_SUCCESS;
}

static mcapi_status_t attempt_receive(struct node *node, struct request *request) {
  struct shared *const shared = node->shared;
  struct endpoint *const endpoint = own_endpoint(node, request->endpoint);
  if (!request->output)
    return MCAPI_ERR_PARAMETER;
  if (!endpoint)
    return MCAPI_ERR_ENDP_INVALID;
  if (endpoint->channel)
    return MCAPI_ERR_GENERAL;
  if (request->ahead || endpoint->message_count == 0)
    return MCAPI_PENDING;
  const struct message *const message = weft_mcapi_next_message(shared, endpoint);
  request->moved = message->size;
  if (message->size > request->size)
    return MCAPI_ERR_MSG_TRUNCATED;
  memcpy(request->output, message->bytes, message->size);
  if (is_mailbox_full(endpoint))
    weft_mcapi_notify_watchers(shared, hash_of_endpoint(shared, endpoint));
  weft_mcapi_drop_message(shared, endpoint);
  return MCAPI_SUCCESS;
}

static struct request send_of(mcapi_endpoint_t from, mcapi_endpoint_t to, const void *buffer,
                              size_t size, mcapi_priority_t priority) {
  static const struct operation send = {attempt_send, .is_locked = true};
  return (struct request){.operation = &send,
                          .lane = to,
                          .endpoint = from,
                          .destination = to,
                          .priority = priority,
                          .input = buffer,
                          .size = size};
}

static struct request receive_of(mcapi_endpoint_t endpoint, void *buffer, size_t size) {
  static const struct operation receive = {attempt_receive, .is_locked = true};
  return (struct request){&receive, endpoint, .endpoint = endpoint, .output = buffer, .size = size};
}

/* The standard keeps MCAPI_ERR_MEM_LIMIT for the non-blocking calls. */
static mcapi_status_t send_now(struct node *node, struct request request) {
  const mcapi_status_t status =
      weft_mcapi_perform(node, &request, timeout_of(node, request.endpoint));
  return status == MCAPI_ERR_MEM_LIMIT ? MCAPI_ERR_TRANSMISSION : status;
}

static mcapi_status_t receive_now(struct node *node, struct request request, size_t *received) {
  if (!received)
    return MCAPI_ERR_PARAMETER;
  weft_mcapi_perform(node, &request, timeout_of(node, request.endpoint));
  *received = request.moved;
  return request.status;
}

static mcapi_status_t count_messages(struct node *node, mcapi_endpoint_t handle,
                                     mcapi_uint_t *count) {
  const struct endpoint *const endpoint = own_endpoint(node, handle);
  if (!endpoint)
    return MCAPI_ERR_ENDP_INVALID;
  weft_mcapi_advance(node);
  *count = endpoint->channel ? 0 : endpoint->message_count;
  return MCAPI_SUCCESS;
}

void mcapi_msg_send_i(mcapi_endpoint_t from, mcapi_endpoint_t to, const void *buffer, size_t size,
                      mcapi_priority_t priority, mcapi_request_t *request, mcapi_status_t *status) {
  AS_NODE(status, weft_mcapi_post(node, send_of(from, to, buffer, size, priority), request));
}

void mcapi_msg_send(mcapi_endpoint_t from, mcapi_endpoint_t to, const void *buffer, size_t size,
                    mcapi_priority_t priority, mcapi_status_t *status) {
  AS_NODE(status, send_now(node, send_of(from, to, buffer, size, priority)));
}

void mcapi_msg_recv_i(mcapi_endpoint_t endpoint, void *buffer, size_t size,
                      mcapi_request_t *request, mcapi_status_t *status) {
  AS_NODE(status, weft_mcapi_post(node, receive_of(endpoint, buffer, size), request));
}

void mcapi_msg_recv(mcapi_endpoint_t endpoint, void *buffer, size_t size, size_t *received,
                    mcapi_status_t *status) {
  AS_NODE(status, receive_now(node, receive_of(endpoint, buffer, size), received));
}

mcapi_uint_t mcapi_msg_available(mcapi_endpoint_t endpoint, mcapi_status_t *status) {
  mcapi_uint_t count = 0;
  AS_NODE(status, count_messages(node, endpoint, &count));
  return count;
}
