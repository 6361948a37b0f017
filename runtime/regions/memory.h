/* A run's memory. Blocks outlive the run and serve later ones, so that a region which runs again
 * and again neither calls malloc() nor takes page faults. */
#ifndef WEFT_RUNTIME_MEMORY_H
#define WEFT_RUNTIME_MEMORY_H

#include "runtime/base/sizes.h"

#include <stdbool.h>
#include <stddef.h>

enum { WEFT_BLOCK_ALIGNMENT = WEFT_CACHE_LINE };

struct weft_block {
  unsigned char *bytes;
  size_t size;
  size_t holders; /* 0 when it is free to take */
  struct weft_block *next;
};

struct weft_heap {
  struct weft_block *blocks;        /* the most recently taken first */
  size_t extra_bytes, extra_blocks; /* kept beyond the usual bounds */
  bool is_used;                     /* since it was last recycled */
};

/* A block with one holder and undefined contents; NULL if there is no memory. */
struct weft_block *weft_take_block(struct weft_heap *heap, size_t size);

/* Both accept NULL. */
void weft_hold_block(struct weft_block *block);
void weft_release_block(struct weft_block *block);

/* From now on the heap keeps at least this much beyond its usual bounds. */
void weft_widen_heap(struct weft_heap *heap, size_t bytes, size_t blocks);

/* Ends every hold, and keeps a bounded amount for the next run. */
void weft_recycle_heap(struct weft_heap *heap);
void weft_free_heap(struct weft_heap *heap);

/* Small objects that die together. It starts as zero. */
struct weft_arena {
  struct weft_chunk *chunks;
  unsigned char *free;
  size_t room;
};

/* Zeroed memory; NULL if there is none. */
void *weft_arena_allocate(struct weft_arena *arena, struct weft_heap *heap, size_t size);
void weft_empty_arena(struct weft_arena *arena);

#endif
