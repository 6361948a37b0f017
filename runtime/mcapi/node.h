/* What a node keeps in its own process, and the way into and out of each call. */
#ifndef WEFT_RUNTIME_MCAPI_NODE_H
#define WEFT_RUNTIME_MCAPI_NODE_H

#include "runtime/mcapi/directory.h"
#include "runtime/mcapi/lock.h"

struct node {
  struct system *system;
  struct shared *shared;
  struct node_record *record;
  unsigned index;
  bool is_shared;        /* by several threads, which then take turns in calls */
  pthread_mutex_t turn;  /* is not held while a thread sleeps */
  unsigned thread_count; /* under the system's lock */
  mcapi_port_t last_chosen_port;
  unsigned pending_gets;

  struct request *first_pending, *last_pending;
  uint64_t finished_count;

  struct request **requests; /* all that were ever given a handle */
  unsigned request_count;
  struct request *free_request;
  unsigned serial; /* tells its requests from those of other nodes */
};

extern _Thread_local struct node *weft_mcapi_self __attribute__((tls_model("initial-exec")));

static inline void take_turn(struct node *node) {
  if (node->is_shared)
    pthread_mutex_lock(&node->turn);
}

static inline void end_turn(struct node *node) {
  if (node->is_shared)
    pthread_mutex_unlock(&node->turn);
}

static inline void report(mcapi_status_t *status, mcapi_status_t outcome) {
  if (status)
    *status = outcome;
}

static inline struct node *begin_call(void) {
  struct node *const node = weft_mcapi_self;
  if (node)
    take_turn(node);
  return node;
}

static inline mcapi_status_t end_call(struct node *node, mcapi_status_t outcome) {
  end_turn(node);
  return outcome;
}

static inline mcapi_status_t unlock_with(struct node *node, mcapi_status_t outcome) {
  weft_mcapi_unlock(node->system);
  return outcome;
}

/* The body of a call that needs a node. `outcome` gives the status, and may use `node`. */
#define AS_NODE(status, outcome)                                                                   \
  struct node *const node = begin_call();                                                          \
  report(status, node ? end_call(node, outcome) : MCAPI_ERR_NODE_NOTINIT)

/* The status that `outcome` gives under the system's lock. */
#define LOCKED(node, outcome) (weft_mcapi_lock((node)->system), unlock_with(node, outcome))

/* Needs no lock, since only its owner deletes an endpoint. */
static inline struct endpoint *own_endpoint(const struct node *node, mcapi_endpoint_t handle) {
  struct endpoint *const endpoint = endpoint_of(node->shared, handle);
  return endpoint && endpoint->owner == node->index ? endpoint : NULL;
}

/* For a blocking call on that endpoint. A bad handle fails before any wait. */
static inline mcapi_timeout_t timeout_of(const struct node *node, mcapi_endpoint_t handle) {
  return node->shared->endpoints[index_of(handle)].attributes[MCAPI_ENDP_ATTR_TIMEOUT];
}

#endif
