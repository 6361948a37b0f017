/* Blocks of the shared memory, for messages and channels. The caller holds the lock. */
#ifndef WEFT_RUNTIME_MCAPI_HEAP_H
#define WEFT_RUNTIME_MCAPI_HEAP_H

#include "runtime/mcapi/system.h"

void weft_mcapi_start_heap(struct system *system);

/* Zero if there is no room. A block starts with a cell, which is zero; the rest is undefined. */
unsigned weft_mcapi_allocate(struct shared *shared, size_t bytes);
void weft_mcapi_free(struct shared *shared, unsigned block, size_t bytes);

static inline void *address_of(struct shared *shared, unsigned block) {
  return (char *)shared + (size_t)block * BLOCK_BYTES;
}

#endif
