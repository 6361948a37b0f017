#include "runtime/mcapi/connections.h"

#include "runtime/mcapi/attributes.h"
#include "runtime/mcapi/channel.h"
#include "runtime/mcapi/requests.h"

static struct endpoint *peer_of(struct shared *shared, const struct endpoint *endpoint) {
  return endpoint->peer ? &shared->endpoints[endpoint->peer] : NULL;
}

static mcapi_status_t compare_roles(unsigned role, unsigned wanted) {
  if (role == wanted)
    return MCAPI_SUCCESS;
  return (role ^ wanted) & PACKETS ? MCAPI_ERR_CHAN_TYPE : MCAPI_ERR_CHAN_DIRECTION;
}

static void set_phase(struct shared *shared, struct endpoint *endpoint, enum phase phase) {
  weft_mcapi_store(shared, &endpoint->phase, phase);
  weft_mcapi_notify(shared, endpoint->owner);
}

static void link_end(struct shared *shared, struct endpoint *endpoint, unsigned channel,
                     unsigned role, unsigned peer) {
  weft_mcapi_store(shared, &endpoint->channel, channel);
  weft_mcapi_store(shared, &endpoint->role, role);
  weft_mcapi_store(shared, &endpoint->peer, peer);
}

static void unlink_end(struct shared *shared, struct endpoint *endpoint) {
  link_end(shared, endpoint, 0, 0, 0);
  set_phase(shared, endpoint, IDLE);
}

/* Frees the channel, which neither end may still be using. */
static void disconnect(struct shared *shared, struct endpoint *endpoint) {
  struct endpoint *const peer = peer_of(shared, endpoint);
  weft_mcapi_free(shared, endpoint->channel, channel_of(shared, endpoint)->bytes);
  unlink_end(shared, endpoint);
  if (peer)
    unlink_end(shared, peer);
}

static bool is_ready(const struct endpoint *endpoint) {
  return endpoint && endpoint->phase == OPENING && endpoint->opened_as == endpoint->role;
}

static void open_if_ready(struct shared *shared, struct endpoint *endpoint) {
  struct endpoint *const peer = peer_of(shared, endpoint);
  if (is_ready(endpoint) && is_ready(peer)) {
    set_phase(shared, endpoint, OPEN);
    set_phase(shared, peer, OPEN);
  }
}

/* ---- Connecting ---- */

static mcapi_status_t attempt_connect(struct node *node, struct request *request) {
  struct shared *const shared = node->shared;
  struct endpoint *const from = endpoint_of(shared, request->endpoint);
  struct endpoint *const to = endpoint_of(shared, request->destination);
  if (!from || !to || from == to)
    return MCAPI_ERR_ENDP_INVALID;
  if (from->phase == CLOSING || to->phase == CLOSING)
    return MCAPI_ERR_CHAN_CLOSEPENDING;
  if (from->channel || to->channel)
    return MCAPI_ERR_CHAN_CONNECTED;
  if (!weft_mcapi_are_compatible(from, to))
    return MCAPI_ERR_ATTR_INCOMPATIBLE;
  const unsigned channel = weft_mcapi_make_channel(shared, from, to, request->role);
  if (!channel)
    return MCAPI_ERR_GENERAL;
  link_end(shared, from, channel, request->role | SENDS, index_of(to->handle));
  link_end(shared, to, channel, request->role | RECEIVES, index_of(from->handle));
  open_if_ready(shared, from);
  weft_mcapi_announce(shared, from);
  weft_mcapi_announce(shared, to);
  return MCAPI_SUCCESS;
}

static void connect_ends(mcapi_endpoint_t from, mcapi_endpoint_t to, unsigned kind,
                         mcapi_request_t *request, mcapi_status_t *status) {
  static const struct operation operation = {attempt_connect, .is_locked = true};
  const struct request wish = {&operation, .endpoint = from, .destination = to, .role = kind};
  AS_NODE(status, weft_mcapi_post(node, wish, request));
}

/* ---- Opening ---- */

static mcapi_status_t check_open(const struct endpoint *endpoint, unsigned role) {
  if (endpoint->channel && endpoint->role != role)
    return compare_roles(endpoint->role, role);
  switch (endpoint->phase) {
  case OPENING:
    return MCAPI_ERR_CHAN_OPENPENDING;
  case OPEN:
    return MCAPI_ERR_CHAN_OPEN;
  case CLOSING:
    return MCAPI_ERR_CHAN_CLOSEPENDING;
  default:
    return MCAPI_SUCCESS;
  }
}

static bool awaits_peer(const struct endpoint *endpoint) {
  return endpoint->phase == OPENING &&
         (!endpoint->channel || (endpoint->peer && is_ready(endpoint)));
}

static mcapi_status_t settle_open(struct shared *shared, struct endpoint *endpoint,
                                  const struct request *request) {
  if (awaits_peer(endpoint))
    return MCAPI_PENDING;
  if (endpoint->phase != OPENING) {
    *(mcapi_endpoint_t *)request->output = endpoint->handle;
    return MCAPI_SUCCESS;
  }
  if (!endpoint->peer) {
    disconnect(shared, endpoint);
    return MCAPI_ERR_ENDP_DELETED;
  }
  set_phase(shared, endpoint, IDLE);
  return compare_roles(endpoint->role, request->role);
}

static mcapi_status_t start_open(struct shared *shared, struct endpoint *endpoint,
                                 const struct request *request) {
  const mcapi_status_t status = check_open(endpoint, request->role);
  if (status != MCAPI_SUCCESS)
    return status;
  weft_mcapi_store(shared, &endpoint->opened_as, request->role);
  weft_mcapi_store(shared, &endpoint->phase, OPENING);
  open_if_ready(shared, endpoint);
  return settle_open(shared, endpoint, request);
}

/* A node may have thousands of opens pending, so it looks first, and locks only to make sure. */
static mcapi_status_t attempt_open(struct node *node, struct request *request) {
  struct endpoint *const endpoint = own_endpoint(node, request->endpoint);
  if (!request->output)
    return MCAPI_ERR_PARAMETER;
  if (!endpoint)
    return request->is_started ? MCAPI_ERR_ENDP_DELETED : MCAPI_ERR_ENDP_INVALID;
  if (!request->is_started)
    return LOCKED(node, start_open(node->shared, endpoint, request));
  if (awaits_peer(endpoint))
    return MCAPI_PENDING;
  return LOCKED(node, settle_open(node->shared, endpoint, request));
}

/* If the peer has opened meanwhile it is too late, and the program needs the handle to close. */
static void withdraw_open(struct node *node, struct request *request) {
  struct endpoint *const endpoint = own_endpoint(node, request->endpoint);
  if (!endpoint)
    return;
  weft_mcapi_lock(node->system);
  if (settle_open(node->shared, endpoint, request) == MCAPI_PENDING)
    set_phase(node->shared, endpoint, IDLE);
  weft_mcapi_unlock(node->system);
}

static void open_end(void *handle, mcapi_endpoint_t endpoint, unsigned role,
                     mcapi_request_t *request, mcapi_status_t *status) {
  static const struct operation operation = {attempt_open, .withdraw = withdraw_open};
  const struct request wish = {&operation, .endpoint = endpoint, .role = role, .output = handle};
  AS_NODE(status, weft_mcapi_post(node, wish, request));
}

/* ---- Closing ---- */

/* True if the peer still has a use for the channel. If not, it is freed. */
static bool end_transfers(struct shared *shared, struct endpoint *endpoint, mcapi_status_t reason) {
  const struct endpoint *const peer = peer_of(shared, endpoint);
  if (!peer || peer->phase == CLOSING) {
    disconnect(shared, endpoint);
    return false;
  }
  struct channel *const channel = channel_of(shared, endpoint);
  if (!channel->ended)
    weft_mcapi_store(shared, &channel->ended, reason);
  return true;
}

void weft_mcapi_abandon_channel(struct shared *shared, struct endpoint *endpoint) {
  struct endpoint *const peer = peer_of(shared, endpoint);
  if (!end_transfers(shared, endpoint, MCAPI_ERR_TRANSMISSION))
    return;
  unlink_end(shared, endpoint);
  weft_mcapi_store(shared, &peer->peer, 0);
  weft_mcapi_notify(shared, peer->owner);
}

static mcapi_status_t start_close(struct shared *shared, struct endpoint *endpoint, unsigned role) {
  if (endpoint->channel && endpoint->role != role)
    return compare_roles(endpoint->role, role);
  if (endpoint->phase != OPEN)
    return MCAPI_ERR_CHAN_NOTOPEN;
  if (!end_transfers(shared, endpoint, MCAPI_ERR_CHAN_CLOSEPENDING))
    return MCAPI_SUCCESS;
  set_phase(shared, endpoint, CLOSING);
  weft_mcapi_notify(shared, shared->endpoints[endpoint->peer].owner);
  return MCAPI_PENDING;
}

static mcapi_status_t settle_close(const struct endpoint *endpoint) {
  return endpoint->phase == CLOSING ? MCAPI_PENDING : MCAPI_SUCCESS;
}

static mcapi_status_t attempt_close(struct node *node, struct request *request) {
  struct endpoint *const endpoint = own_endpoint(node, request->endpoint);
  if (!endpoint)
    return request->is_started ? MCAPI_SUCCESS : MCAPI_ERR_CHAN_INVALID;
  if (!request->is_started)
    return LOCKED(node, start_close(node->shared, endpoint, request->role));
  return endpoint->phase == CLOSING ? MCAPI_PENDING : LOCKED(node, settle_close(endpoint));
}

/* Pending transfers have a last chance before, and fail after, so none meets a later channel. */
static mcapi_status_t post_close(struct node *node, struct request wish, mcapi_request_t *request) {
  weft_mcapi_advance(node);
  const mcapi_status_t status = weft_mcapi_post(node, wish, request);
  weft_mcapi_advance(node);
  return status;
}

static void close_end(mcapi_endpoint_t handle, unsigned role, mcapi_request_t *request,
                      mcapi_status_t *status) {
  static const struct operation operation = {.attempt = attempt_close};
  const struct request wish = {&operation, .endpoint = handle, .role = role};
  AS_NODE(status, post_close(node, wish, request));
}

/* ---- The calls ---- */

void mcapi_pktchan_connect_i(mcapi_endpoint_t from, mcapi_endpoint_t to, mcapi_request_t *request,
                             mcapi_status_t *status) {
  connect_ends(from, to, PACKETS, request, status);
}

void mcapi_pktchan_recv_open_i(mcapi_pktchan_recv_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status) {
  open_end(handle, endpoint, PACKETS | RECEIVES, request, status);
}

void mcapi_pktchan_recv_close_i(mcapi_pktchan_recv_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status) {
  close_end(handle, PACKETS | RECEIVES, request, status);
}

void mcapi_pktchan_send_open_i(mcapi_pktchan_send_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status) {
  open_end(handle, endpoint, PACKETS | SENDS, request, status);
}

void mcapi_pktchan_send_close_i(mcapi_pktchan_send_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status) {
  close_end(handle, PACKETS | SENDS, request, status);
}

void mcapi_sclchan_connect_i(mcapi_endpoint_t from, mcapi_endpoint_t to, mcapi_request_t *request,
                             mcapi_status_t *status) {
  connect_ends(from, to, SCALARS, request, status);
}

void mcapi_sclchan_recv_open_i(mcapi_sclchan_recv_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status) {
  open_end(handle, endpoint, SCALARS | RECEIVES, request, status);
}

void mcapi_sclchan_recv_close_i(mcapi_sclchan_recv_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status) {
  close_end(handle, SCALARS | RECEIVES, request, status);
}

void mcapi_sclchan_send_open_i(mcapi_sclchan_send_hndl_t *handle, mcapi_endpoint_t endpoint,
                               mcapi_request_t *request, mcapi_status_t *status) {
  open_end(handle, endpoint, SCALARS | SENDS, request, status);
}

void mcapi_sclchan_send_close_i(mcapi_sclchan_send_hndl_t handle, mcapi_request_t *request,
                                mcapi_status_t *status) {
  close_end(handle, SCALARS | SENDS, request, status);
}
