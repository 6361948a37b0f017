#include "runtime/mcapi/requests.h"

#include <stdlib.h>

/* From the lowest bit, a handle has an index, the node's serial, and a count of the entry's uses.
 */
enum { INDEX_BITS = 16, SERIAL_BITS = 24 };
static const mcapi_request_t next_use = 1ULL << (INDEX_BITS + SERIAL_BITS);

_Static_assert(MCAPI_WEFT_MAX_REQUESTS == 1 << INDEX_BITS, "an index does not fit a handle");

struct choice {
  size_t count;
  const mcapi_request_t *handles;
};

static bool add_entry(struct node *node) {
  const unsigned count = node->request_count;
  if (count == MCAPI_WEFT_MAX_REQUESTS)
    return false;
  if ((count & (count - 1)) == 0) {
    struct request **const table = realloc(node->requests, (count ? 2 * count : 1) * sizeof *table);
    if (!table)
      return false;
    node->requests = table;
  }
  struct request *const request = calloc(1, sizeof *request);
  if (!request)
    return false;
  request->handle = (mcapi_request_t)node->serial << INDEX_BITS | count;
  node->free_request = node->requests[node->request_count++] = request;
  return true;
}

static void retire(struct node *node, struct request *request) {
  request->is_live = false;
  request->next = node->free_request;
  node->free_request = request;
}

void weft_mcapi_free_requests(struct node *node) {
  for (unsigned index = 0; index < node->request_count; index++)
    free(node->requests[index]);
  free(node->requests);
}

/* What a transfer meets is reported by the wait, so that the place does not depend on timing. */
static bool is_for_the_wait(const struct request *request) {
  return request->lane &&
         (request->status == MCAPI_ERR_MSG_TRUNCATED || request->status == MCAPI_ERR_TRANSMISSION ||
          request->status == MCAPI_ERR_CHAN_CLOSEPENDING);
}

mcapi_status_t weft_mcapi_post(struct node *node, struct request wish, mcapi_request_t *handle) {
  if (!handle)
    return MCAPI_ERR_PARAMETER;
  *handle = 0;
  if (!node->free_request && !add_entry(node))
    return MCAPI_ERR_REQUEST_LIMIT;
  struct request *const request = node->free_request;
  node->free_request = request->next;
  wish.handle = request->handle + next_use;
  wish.is_live = true;
  *request = wish;
  weft_mcapi_start(node, request);
  const mcapi_status_t status = is_for_the_wait(request) ? MCAPI_PENDING : request->status;
  if (status == MCAPI_SUCCESS || status == MCAPI_PENDING)
    *handle = request->handle;
  else
    retire(node, request);
  return status;
}

static struct request *entry_of(const struct node *node, mcapi_request_t handle) {
  return node->requests[handle % MCAPI_WEFT_MAX_REQUESTS];
}

static struct request *find(const struct node *node, mcapi_request_t handle) {
  if (handle % MCAPI_WEFT_MAX_REQUESTS >= node->request_count)
    return NULL;
  struct request *const request = entry_of(node, handle);
  return request->is_live && request->handle == handle ? request : NULL;
}

static mcapi_status_t test(struct node *node, const mcapi_request_t *handle, size_t *size) {
  if (!handle || !size)
    return MCAPI_ERR_PARAMETER;
  const struct request *const request = find(node, *handle);
  if (!request)
    return MCAPI_ERR_REQUEST_INVALID;
  if (request->status == MCAPI_PENDING)
    weft_mcapi_advance(node);
  *size = request->moved;
  return request->status;
}

/* The one that finished first, so that a busy channel cannot starve the others. */
static mcapi_uint_t earliest(const struct node *node, const struct choice *choice) {
  mcapi_uint_t best = MCAPI_RETURN_VALUE_INVALID;
  uint64_t best_time = UINT64_MAX;
  for (mcapi_uint_t index = 0; index < choice->count; index++) {
    const struct request *const request = entry_of(node, choice->handles[index]);
    if (request->status != MCAPI_PENDING && request->finished_at < best_time) {
      best = index;
      best_time = request->finished_at;
    }
  }
  return best;
}

static bool is_any_finished(const struct node *node, const void *choice) {
  return earliest(node, choice) != MCAPI_RETURN_VALUE_INVALID;
}

static mcapi_status_t check_choice(const struct node *node, const struct choice *choice) {
  for (size_t index = 0; index < choice->count; index++) {
    const struct request *const request = find(node, choice->handles[index]);
    if (!request)
      return MCAPI_ERR_REQUEST_INVALID;
    if (request->has_waiter)
      return MCAPI_ERR_WAIT_PENDING;
  }
  return MCAPI_SUCCESS;
}

static void claim(const struct node *node, const struct choice *choice) {
  for (size_t index = 0; index < choice->count; index++)
    entry_of(node, choice->handles[index])->has_waiter = true;
}

/* Also retires those that were cancelled meanwhile, which had to stay until now. */
static void disclaim(struct node *node, const struct choice *choice) {
  for (size_t index = 0; index < choice->count; index++) {
    struct request *const request = entry_of(node, choice->handles[index]);
    if (request->has_waiter && !request->is_live)
      retire(node, request);
    request->has_waiter = false;
  }
}

static mcapi_status_t wait_any(struct node *node, struct choice choice, size_t *size,
                               mcapi_timeout_t timeout, mcapi_uint_t *chosen) {
  if (choice.count == 0 || !choice.handles || !size)
    return MCAPI_ERR_PARAMETER;
  mcapi_status_t status = check_choice(node, &choice);
  if (status != MCAPI_SUCCESS)
    return status;
  claim(node, &choice);
  status = MCAPI_TIMEOUT;
  if (weft_mcapi_await(node, is_any_finished, &choice, timeout)) {
    *chosen = earliest(node, &choice);
    struct request *const request = entry_of(node, choice.handles[*chosen]);
    *size = request->moved;
    status = request->status;
    request->is_live = false;
  }
  disclaim(node, &choice);
  return status;
}

static mcapi_status_t cancel(struct node *node, const mcapi_request_t *handle) {
  if (!handle)
    return MCAPI_ERR_PARAMETER;
  struct request *const request = find(node, *handle);
  if (!request)
    return MCAPI_ERR_REQUEST_INVALID;
  if (request->status == MCAPI_PENDING)
    weft_mcapi_withdraw(node, request, MCAPI_ERR_REQUEST_CANCELLED);
  if (request->has_waiter)
    request->is_live = false;
  else
    retire(node, request);
  return MCAPI_SUCCESS;
}

mcapi_boolean_t mcapi_test(mcapi_request_t *request, size_t *size, mcapi_status_t *status) {
  mcapi_status_t outcome;
  AS_NODE(&outcome, test(node, request, size));
  report(status, outcome);
  return outcome == MCAPI_SUCCESS;
}

mcapi_boolean_t mcapi_wait(mcapi_request_t *request, size_t *size, mcapi_timeout_t timeout,
                           mcapi_status_t *status) {
  return mcapi_wait_any(1, request, size, timeout, status) == 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the standard gives the signature */
mcapi_uint_t mcapi_wait_any(size_t count, mcapi_request_t *requests, size_t *size,
                            mcapi_timeout_t timeout, mcapi_status_t *status) {
  mcapi_status_t outcome;
  mcapi_uint_t chosen = MCAPI_RETURN_VALUE_INVALID;
  AS_NODE(&outcome, wait_any(node, (struct choice){count, requests}, size, timeout, &chosen));
  report(status, outcome);
  return outcome == MCAPI_SUCCESS ? chosen : MCAPI_RETURN_VALUE_INVALID;
}

void mcapi_cancel(mcapi_request_t *request, mcapi_status_t *status) {
  AS_NODE(status, cancel(node, request));
}
