/* The messages that wait at an endpoint. The caller holds the lock. */
#ifndef WEFT_RUNTIME_MCAPI_MAILBOX_H
#define WEFT_RUNTIME_MCAPI_MAILBOX_H

#include "runtime/mcapi/system.h"

struct message {
  cell next;
  unsigned size;
  unsigned char bytes[];
};

/* False if there is no memory for it. */
bool weft_mcapi_add_message(struct shared *shared, struct endpoint *endpoint,
                            mcapi_priority_t priority, const void *bytes, size_t size);

/* These two need a mailbox that is not empty, and take the oldest of the most urgent. */
const struct message *weft_mcapi_next_message(struct shared *shared, struct endpoint *endpoint);
void weft_mcapi_drop_message(struct shared *shared, struct endpoint *endpoint);

static inline bool is_mailbox_full(const struct endpoint *endpoint) {
  return endpoint->message_count >= endpoint->attributes[MCAPI_ENDP_ATTR_NUM_RECV_BUFFERS];
}

#endif
