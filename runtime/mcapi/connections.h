/* The life of a channel of either kind: connect, open, close. */
#ifndef WEFT_RUNTIME_MCAPI_CONNECTIONS_H
#define WEFT_RUNTIME_MCAPI_CONNECTIONS_H

#include "runtime/mcapi/system.h"

/* For an endpoint that is going away. Its peer keeps the channel, with what was sent, until it has
 * closed. The caller holds the lock. */
void weft_mcapi_abandon_channel(struct shared *shared, struct endpoint *endpoint);

#endif
