/* Sizes are powers of two, each with a list of free blocks. Blocks are split and never merged:
 * that wastes only addresses, since the pages of a large free block go back to the kernel. */
#include "runtime/mcapi/heap.h"

#include "runtime/mcapi/lock.h"

#include <sys/mman.h>

enum { LARGE_BYTES = 1 << 20, LARGEST_PAGE = 65536 };

static size_t bytes_of(unsigned order) {
  return (size_t)BLOCK_BYTES << order;
}

static unsigned order_for(size_t bytes) {
  unsigned order = 0;
  while (bytes_of(order) < bytes)
    order++;
  return order;
}

static void push(struct shared *shared, unsigned order, unsigned block) {
  weft_mcapi_store(shared, address_of(shared, block), shared->free_blocks[order]);
  weft_mcapi_store(shared, &shared->free_blocks[order], block);
}

static unsigned pop(struct shared *shared, unsigned order) {
  const unsigned block = shared->free_blocks[order];
  cell *const link = address_of(shared, block);
  weft_mcapi_store(shared, &shared->free_blocks[order], *link);
  weft_mcapi_store(shared, link, 0);
  return block;
}

void weft_mcapi_start_heap(struct system *system) {
  for (unsigned order = order_for(HEAP_START); bytes_of(order) < system->bytes; order++)
    system->shared->free_blocks[order] = 1U << order;
}

unsigned weft_mcapi_allocate(struct shared *shared, size_t bytes) {
  const unsigned wanted = order_for(bytes);
  unsigned order = wanted;
  while (order < ORDER_COUNT && !shared->free_blocks[order])
    order++;
  if (order >= ORDER_COUNT)
    return 0;
  const unsigned block = pop(shared, order);
  while (order-- > wanted)
    push(shared, order, block + (1U << order));
  return block;
}

/* The first page is kept: it has the link, and all that anyone reads if this step is undone. */
void weft_mcapi_free(struct shared *shared, unsigned block, size_t bytes) {
  const unsigned order = order_for(bytes);
  push(shared, order, block);
  if (bytes_of(order) >= LARGE_BYTES)
    madvise((char *)address_of(shared, block) + LARGEST_PAGE, bytes_of(order) - LARGEST_PAGE,
            MADV_REMOVE);
}
