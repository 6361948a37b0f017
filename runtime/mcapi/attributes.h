/* The attributes of nodes and endpoints. The caller holds the lock. */
#ifndef WEFT_RUNTIME_MCAPI_ATTRIBUTES_H
#define WEFT_RUNTIME_MCAPI_ATTRIBUTES_H

#include "runtime/mcapi/system.h"

void weft_mcapi_reset_attributes(struct shared *shared, struct endpoint *endpoint);
bool weft_mcapi_are_compatible(const struct endpoint *first, const struct endpoint *second);

#endif
