/* Creating, getting and deleting endpoints. */
#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/members.h"
#include "runtime/mcapi/requests.h"

/* From the top down, away from the ports that programs name. MCAPI_PORT_ANY if none is left. */
static mcapi_port_t choose_port(struct node *node) {
  for (unsigned tries = 0; tries < MCAPI_MAX_PORT; tries++) {
    node->last_chosen_port = (node->last_chosen_port + MCAPI_MAX_PORT - 1) % MCAPI_MAX_PORT;
    if (!weft_mcapi_look_up(node->shared, node->record->name, node->last_chosen_port))
      return node->last_chosen_port;
  }
  return MCAPI_PORT_ANY;
}

static mcapi_status_t create(struct node *node, mcapi_port_t port, mcapi_endpoint_t *handle) {
  if (port == MCAPI_PORT_ANY)
    port = choose_port(node);
  if (port >= MCAPI_MAX_PORT)
    return MCAPI_ERR_PORT_INVALID;
  if (weft_mcapi_look_up(node->shared, node->record->name, port))
    return MCAPI_ERR_ENDP_EXISTS;
  const struct endpoint *const endpoint = weft_mcapi_add_endpoint(node->shared, node->index, port);
  if (!endpoint)
    return MCAPI_ERR_PORT_INVALID;
  *handle = endpoint->handle;
  return MCAPI_SUCCESS;
}

static mcapi_status_t destroy(struct node *node, mcapi_endpoint_t handle) {
  struct endpoint *const endpoint = endpoint_of(node->shared, handle);
  if (!endpoint)
    return MCAPI_ERR_ENDP_INVALID;
  if (endpoint->owner != node->index)
    return MCAPI_ERR_ENDP_NOTOWNER;
  if (endpoint->peer || endpoint->phase == OPEN)
    return MCAPI_ERR_CHAN_CONNECTED;
  weft_mcapi_remove_endpoint(node->shared, endpoint);
  return MCAPI_SUCCESS;
}

static void stop_getting(struct node *node, struct request *request) {
  if (request->is_started)
    node->pending_gets--;
}

static mcapi_status_t attempt_get(struct node *node, struct request *request) {
  if (!request->output)
    return MCAPI_ERR_PARAMETER;
  if (request->port >= MCAPI_MAX_PORT)
    return MCAPI_ERR_PORT_INVALID;
  const struct endpoint *const endpoint =
      weft_mcapi_look_up(node->shared, request->name, request->port);
  if (endpoint) {
    *(mcapi_endpoint_t *)request->output = endpoint->handle;
    stop_getting(node, request);
    return MCAPI_SUCCESS;
  }
  if (!request->is_started) {
    if (node->pending_gets == MCAPI_WEFT_MAX_GETS)
      return MCAPI_ERR_ENDP_GET_LIMIT;
    node->pending_gets++;
  }
  weft_mcapi_watch(node->shared, hash_of(request->name, request->port), node->index);
  return MCAPI_PENDING;
}

static struct request get_of(unsigned name, mcapi_port_t port, void *output) {
  static const struct operation get = {attempt_get, stop_getting, .is_locked = true};
  return (struct request){&get, .name = name, .port = port, .output = output};
}

mcapi_endpoint_t mcapi_endpoint_create(mcapi_port_t port, mcapi_status_t *status) {
  mcapi_endpoint_t endpoint = MCAPI_NULL;
  AS_NODE(status, LOCKED(node, create(node, port, &endpoint)));
  return endpoint;
}

void mcapi_endpoint_delete(mcapi_endpoint_t endpoint, mcapi_status_t *status) {
  AS_NODE(status, LOCKED(node, destroy(node, endpoint)));
}

void mcapi_endpoint_get_i(mcapi_domain_t domain_id, mcapi_node_t node_id, mcapi_port_t port,
                          mcapi_endpoint_t *endpoint, mcapi_request_t *request,
                          mcapi_status_t *status) {
  const mcapi_status_t ids = check_ids(domain_id, node_id);
  const struct request get = get_of(name_of(domain_id, node_id), port, endpoint);
  AS_NODE(status, ids == MCAPI_SUCCESS ? weft_mcapi_post(node, get, request) : ids);
}

mcapi_endpoint_t mcapi_endpoint_get(mcapi_domain_t domain_id, mcapi_node_t node_id,
                                    mcapi_port_t port, mcapi_timeout_t timeout,
                                    mcapi_status_t *status) {
  mcapi_endpoint_t endpoint = MCAPI_NULL;
  const mcapi_status_t ids = check_ids(domain_id, node_id);
  struct request get = get_of(name_of(domain_id, node_id), port, &endpoint);
  AS_NODE(status, ids == MCAPI_SUCCESS ? weft_mcapi_perform(node, &get, timeout) : ids);
  return endpoint;
}
