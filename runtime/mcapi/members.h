/* The tables of a system's processes and nodes. */
#ifndef WEFT_RUNTIME_MCAPI_MEMBERS_H
#define WEFT_RUNTIME_MCAPI_MEMBERS_H

#include "runtime/mcapi/system.h"

/* Adds this process. It leaves as a killed one does, by losing its sign of life. */
bool weft_mcapi_enrol(struct system *system);

/* For the rest, the caller holds the lock. */

/* Removes the processes that have ended, with all that they owned. */
void weft_mcapi_bury_dead(struct system *system);

/* Returns its index, or zero if the table is full. */
unsigned weft_mcapi_add_node(struct system *system, unsigned name);
void weft_mcapi_remove_node(struct shared *shared, unsigned node);

static inline unsigned name_of(mcapi_domain_t domain_id, mcapi_node_t node_id) {
  return domain_id * MCAPI_MAX_NODE + node_id;
}

static inline mcapi_status_t check_ids(mcapi_domain_t domain_id, mcapi_node_t node_id) {
  if (domain_id >= MCAPI_MAX_DOMAIN)
    return MCAPI_ERR_DOMAIN_INVALID;
  return node_id < MCAPI_MAX_NODE ? MCAPI_SUCCESS : MCAPI_ERR_NODE_INVALID;
}

#endif
