#include "runtime/mcapi/attributes.h"

#include "runtime/mcapi/channel.h"
#include "runtime/mcapi/members.h"

#include <string.h>

enum access { UNSUPPORTED, READ_ONLY, SETTABLE, MATCHED };

static const struct rule {
  enum access access;
  unsigned initial, least, greatest;
} rules[MCAPI_ENDP_ATTR_END] = {
    [MCAPI_ENDP_ATTR_MAX_PAYLOAD_SIZE] = {MATCHED, MCAPI_MAX_PACKET_SIZE, 0,
                                          MCAPI_WEFT_MAX_PAYLOAD_SIZE},
    [MCAPI_ENDP_ATTR_BUFFER_TYPE] = {MATCHED, 0, 0, MCAPI_ENDP_ATTR_FIFO_BUFFER},
    [MCAPI_ENDP_ATTR_MEMORY_TYPE] = {SETTABLE, 0, 0, MCAPI_ENDP_ATTR_REMOTE_MEMORY},
    [MCAPI_ENDP_ATTR_NUM_PRIORITIES] = {MATCHED, PRIORITY_COUNT, 1, PRIORITY_COUNT},
    [MCAPI_ENDP_ATTR_PRIORITY] = {MATCHED, 0, 0, MCAPI_MIN_PRORITY},
    [MCAPI_ENDP_ATTR_NUM_SEND_BUFFERS] = {SETTABLE, MCAPI_WEFT_DEFAULT_BUFFERS, 1,
                                          MCAPI_WEFT_MAX_BUFFERS},
    [MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS] = {SETTABLE, MCAPI_WEFT_DEFAULT_BUFFERS, 1,
                                          MCAPI_WEFT_MAX_BUFFERS},
    [MCAPI_ENDP_ATTR_STATUS] = {READ_ONLY, 0, 0, 0},
    [MCAPI_ENDP_ATTR_TIMEOUT] = {SETTABLE, MCAPI_TIMEOUT_INFINITE, 0, MCAPI_TIMEOUT_INFINITE},
};

void weft_mcapi_reset_attributes(struct shared *shared, struct endpoint *endpoint) {
  for (int number = 0; number < MCAPI_ENDP_ATTR_END; number++)
    weft_mcapi_store(shared, &endpoint->attributes[number], rules[number].initial);
}

static bool is_in_remote_memory(const struct endpoint *endpoint) {
  return endpoint->attributes[MCAPI_ENDP_ATTR_MEMORY_TYPE] == MCAPI_ENDP_ATTR_REMOTE_MEMORY;
}

/* Beyond the standard, local memory may meet shared: STHORM says so which end has the buffer. */
bool weft_mcapi_are_compatible(const struct endpoint *first, const struct endpoint *second) {
  for (int number = 0; number < MCAPI_ENDP_ATTR_END; number++)
    if (rules[number].access == MATCHED && first->attributes[number] != second->attributes[number])
      return false;
  return is_in_remote_memory(first) == is_in_remote_memory(second);
}

static mcapi_status_t check_arguments(mcapi_uint_t number, mcapi_uint_t count, const void *value,
                                      size_t size) {
  if (!value)
    return MCAPI_ERR_PARAMETER;
  if (number >= count)
    return MCAPI_ERR_ATTR_NUM;
  return size == sizeof(mcapi_uint_t) ? MCAPI_SUCCESS : MCAPI_ERR_ATTR_SIZE;
}

static mcapi_uint_t read_value(const void *value) {
  mcapi_uint_t number;
  memcpy(&number, value, sizeof number);
  return number;
}

static mcapi_status_t write_value(void *value, mcapi_uint_t number) {
  memcpy(value, &number, sizeof number);
  return MCAPI_SUCCESS;
}

/* ---- Endpoints ---- */

static unsigned free_buffers(struct shared *shared, const struct endpoint *endpoint) {
  const unsigned all = endpoint->attributes[MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS];
  const unsigned used = endpoint->role & RECEIVES ? unreleased_count(channel_of(shared, endpoint))
                                                  : endpoint->message_count;
  return used < all ? all - used : 0;
}

static unsigned current_value(struct shared *shared, const struct endpoint *endpoint,
                              mcapi_uint_t number) {
  if (number == MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS)
    return free_buffers(shared, endpoint);
  if (number != MCAPI_ENDP_ATTR_STATUS)
    return endpoint->attributes[number];
  if (endpoint->channel)
    return MCAPI_ENDP_ATTR_STATUS_CONNECTED | endpoint->role | endpoint->phase;
  return endpoint->phase == OPENING ? OPENING | endpoint->opened_as : 0;
}

static mcapi_status_t check_access(const struct endpoint *endpoint, mcapi_uint_t number,
                                   const void *value, size_t size) {
  if (!endpoint)
    return MCAPI_ERR_ENDP_INVALID;
  if (number < MCAPI_ENDP_ATTR_END && rules[number].access == UNSUPPORTED)
    return MCAPI_ERR_ATTR_NOTSUPPORTED;
  return check_arguments(number, MCAPI_ENDP_ATTR_END, value, size);
}

static mcapi_status_t get(const struct node *node, mcapi_endpoint_t handle, mcapi_uint_t number,
                          void *value, size_t size) {
  const struct endpoint *const endpoint = endpoint_of(node->shared, handle);
  const mcapi_status_t status = check_access(endpoint, number, value, size);
  if (status != MCAPI_SUCCESS)
    return status;
  return write_value(value, current_value(node->shared, endpoint, number));
}

static mcapi_status_t set(const struct node *node, mcapi_endpoint_t handle, mcapi_uint_t number,
                          const void *value, size_t size) {
  struct endpoint *const endpoint = endpoint_of(node->shared, handle);
  const mcapi_status_t status = check_access(endpoint, number, value, size);
  if (status != MCAPI_SUCCESS)
    return status;
  if (endpoint->owner != node->index)
    return MCAPI_ERR_ENDP_REMOTE;
  if (rules[number].access == READ_ONLY)
    return MCAPI_ERR_ATTR_READONLY;
  if (endpoint->channel)
    return MCAPI_ERR_CHAN_CONNECTED;
  const mcapi_uint_t wanted = read_value(value);
  if (wanted < rules[number].least || wanted > rules[number].greatest)
    return MCAPI_ERR_ATTR_VALUE;
  weft_mcapi_store(node->shared, &endpoint->attributes[number], wanted);
  if (endpoint->message_count > 0) /* a sender may be waiting for room */
    weft_mcapi_announce(node->shared, endpoint);
  return MCAPI_SUCCESS;
}

void mcapi_endpoint_get_attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number, void *value,
                                  size_t size, mcapi_status_t *status) {
  AS_NODE(status, LOCKED(node, get(node, endpoint, number, value, size)));
}

void mcapi_endpoint_set_attribute(mcapi_endpoint_t endpoint, mcapi_uint_t number, const void *value,
                                  size_t size, mcapi_status_t *status) {
  AS_NODE(status, LOCKED(node, set(node, endpoint, number, value, size)));
}

/* ---- Nodes, whose one attribute has one value ---- */

void mcapi_node_init_attributes(mcapi_node_attributes_t *attributes, mcapi_status_t *status) {
  if (attributes)
    attributes->type = MCAPI_NODE_ATTR_TYPE_REGULAR;
  report(status, attributes ? MCAPI_SUCCESS : MCAPI_ERR_PARAMETER);
}

void mcapi_node_set_attribute(mcapi_node_attributes_t *attributes, mcapi_uint_t number,
                              const void *value, size_t size, mcapi_status_t *status) {
  mcapi_status_t outcome =
      attributes ? check_arguments(number, 1, value, size) : MCAPI_ERR_PARAMETER;
  if (outcome == MCAPI_SUCCESS && read_value(value) != MCAPI_NODE_ATTR_TYPE_REGULAR)
    outcome = MCAPI_ERR_ATTR_VALUE;
  if (outcome == MCAPI_SUCCESS)
    attributes->type = read_value(value);
  report(status, outcome);
}

static mcapi_status_t get_of_node(const struct node *node, mcapi_domain_t domain_id,
                                  mcapi_node_t node_id, mcapi_uint_t number, void *value,
                                  size_t size) {
  mcapi_status_t status = check_ids(domain_id, node_id);
  if (status != MCAPI_SUCCESS)
    return status;
  if (!node->shared->node_by_name[name_of(domain_id, node_id)])
    return MCAPI_ERR_NODE_INVALID;
  status = check_arguments(number, 1, value, size);
  return status == MCAPI_SUCCESS ? write_value(value, MCAPI_NODE_ATTR_TYPE_REGULAR) : status;
}

void mcapi_node_get_attribute(mcapi_domain_t domain_id, mcapi_node_t node_id, mcapi_uint_t number,
                              void *value, size_t size, mcapi_status_t *status) {
  AS_NODE(status, get_of_node(node, domain_id, node_id, number, value, size));
}
