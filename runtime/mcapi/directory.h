/* The table of a system's endpoints. To change it or to search it by name, hold the lock. */
#ifndef WEFT_RUNTIME_MCAPI_DIRECTORY_H
#define WEFT_RUNTIME_MCAPI_DIRECTORY_H

#include "runtime/mcapi/system.h"

/* Null if the table is full. */
struct endpoint *weft_mcapi_add_endpoint(struct shared *shared, unsigned owner, mcapi_port_t port);

/* Drops its messages and leaves its channel. Commits. */
void weft_mcapi_remove_endpoint(struct shared *shared, struct endpoint *endpoint);

struct endpoint *weft_mcapi_look_up(struct shared *shared, unsigned name, mcapi_port_t port);

/* Notifies its owner, and those who wait to get it or to send to it. */
void weft_mcapi_announce(struct shared *shared, const struct endpoint *endpoint);

static inline unsigned hash_of(unsigned name, mcapi_port_t port) {
  return (unsigned)(((uint64_t)name * MCAPI_MAX_PORT + port) * 0x9E3779B97F4A7C15U >> 48);
}

static inline unsigned hash_of_endpoint(const struct shared *shared,
                                        const struct endpoint *endpoint) {
  return hash_of(shared->nodes[endpoint->owner].name, endpoint->port);
}

static inline unsigned index_of(mcapi_endpoint_t handle) {
  return handle % ENDPOINT_LIMIT;
}

static inline struct endpoint *endpoint_of(struct shared *shared, mcapi_endpoint_t handle) {
  struct endpoint *const endpoint = &shared->endpoints[index_of(handle)];
  return handle && endpoint->handle == handle ? endpoint : NULL;
}

#endif
