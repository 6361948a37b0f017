#include "runtime/mcapi/directory.h"

#include "runtime/mcapi/attributes.h"
#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/connections.h"
#include "runtime/mcapi/lock.h"
#include "runtime/mcapi/mailbox.h"

/* Generations run from 1 to this, so that neither a small number nor all ones is a handle. */
enum { LAST_GENERATION = UINT32_MAX / ENDPOINT_LIMIT - 1 };

static unsigned take_entry(struct shared *shared) {
  const unsigned index = shared->free_endpoint;
  if (index) {
    weft_mcapi_store(shared, &shared->free_endpoint, shared->endpoints[index].next_in_bucket);
    return index;
  }
  if (shared->last_endpoint == ENDPOINT_LIMIT - 1)
    return 0;
  weft_mcapi_store(shared, &shared->last_endpoint, shared->last_endpoint + 1);
  return shared->last_endpoint;
}

static void push(struct shared *shared, cell *first, cell *next, unsigned index) {
  weft_mcapi_store(shared, next, *first);
  weft_mcapi_store(shared, first, index);
}

static cell *bucket_of(struct shared *shared, const struct endpoint *endpoint) {
  return &shared->buckets[hash_of_endpoint(shared, endpoint)];
}

struct endpoint *weft_mcapi_add_endpoint(struct shared *shared, unsigned owner, mcapi_port_t port) {
  const unsigned index = take_entry(shared);
  if (!index)
    return NULL;
  struct endpoint *const endpoint = &shared->endpoints[index];
  weft_mcapi_store(shared, &endpoint->generation, endpoint->generation % LAST_GENERATION + 1);
  weft_mcapi_store(shared, &endpoint->owner, owner);
  weft_mcapi_store(shared, &endpoint->port, port);
  weft_mcapi_store(shared, &endpoint->phase, IDLE);
  weft_mcapi_store(shared, &endpoint->handle, endpoint->generation * ENDPOINT_LIMIT + index);
  weft_mcapi_reset_attributes(shared, endpoint);
  push(shared, bucket_of(shared, endpoint), &endpoint->next_in_bucket, index);
  push(shared, &shared->nodes[owner].first_endpoint, &endpoint->next_of_node, index);
  weft_mcapi_notify_watchers(shared, hash_of_endpoint(shared, endpoint));
  return endpoint;
}

static void unlist(struct shared *shared, const struct endpoint *endpoint, unsigned index) {
  cell *link = bucket_of(shared, endpoint);
  while (*link != index)
    link = &shared->endpoints[*link].next_in_bucket;
  weft_mcapi_store(shared, link, endpoint->next_in_bucket);

  link = &shared->nodes[endpoint->owner].first_endpoint;
  while (*link != index)
    link = &shared->endpoints[*link].next_of_node;
  weft_mcapi_store(shared, link, endpoint->next_of_node);
}

void weft_mcapi_remove_endpoint(struct shared *shared, struct endpoint *endpoint) {
  const unsigned index = index_of(endpoint->handle);
  while (endpoint->message_count > 0) {
    weft_mcapi_drop_message(shared, endpoint);
    weft_mcapi_commit(shared);
  }
  if (endpoint->channel)
    weft_mcapi_abandon_channel(shared, endpoint);
  unlist(shared, endpoint, index);
  weft_mcapi_store(shared, &endpoint->handle, 0);
  push(shared, &shared->free_endpoint, &endpoint->next_in_bucket, index);
  weft_mcapi_announce(shared, endpoint);
  weft_mcapi_commit(shared);
}

struct endpoint *weft_mcapi_look_up(struct shared *shared, unsigned name, mcapi_port_t port) {
  const unsigned owner = shared->node_by_name[name];
  for (unsigned index = shared->buckets[hash_of(name, port)]; index;) {
    struct endpoint *const endpoint = &shared->endpoints[index];
    if (endpoint->owner == owner && endpoint->port == port)
      return endpoint;
    index = endpoint->next_in_bucket;
  }
  return NULL;
}

void weft_mcapi_announce(struct shared *shared, const struct endpoint *endpoint) {
  weft_mcapi_notify(shared, endpoint->owner);
  weft_mcapi_notify_watchers(shared, hash_of_endpoint(shared, endpoint));
}
