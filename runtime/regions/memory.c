#include "runtime/regions/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  KEPT_BYTES = 256 << 20,
  KEPT_BLOCKS = 64,
  HUGE_PAGE = 2 << 20,
  FIRST_CHUNK = 16 << 10,
};

/* Frees the blocks that nobody holds, but for the most recent ones within these bounds. */
static void trim(struct weft_heap *heap, size_t bytes, size_t blocks) {
  for (struct weft_block **link = &heap->blocks, *block; (block = *link);) {
    if (block->holders > 0) {
      link = &block->next;
    } else if (block->size <= bytes && blocks > 0) {
      bytes -= block->size;
      blocks--;
      link = &block->next;
    } else {
      *link = block->next;
      free(block->bytes);
      free(block);
    }
  }
}

static void trim_to_bounds(struct weft_heap *heap) {
  trim(heap, KEPT_BYTES + heap->extra_bytes, KEPT_BLOCKS + heap->extra_blocks);
}

/* Unlinks the most recent of the free blocks that fit best, unless it would be mostly wasted. A
 * looser fit could take the block that a later request had last time. */
static struct weft_block *reuse_block(struct weft_heap *heap, size_t size) {
  struct weft_block **best = NULL;
  for (struct weft_block **link = &heap->blocks, *block; (block = *link); link = &block->next) {
    if (block->holders > 0 || block->size < size || block->size / 2 > size)
      continue;
    if (!best || block->size < (*best)->size)
      best = link;
    if (block->size == size)
      break;
  }
  if (!best)
    return NULL;
  struct weft_block *const block = *best;
  *best = block->next;
  return block;
}

static struct weft_block *make_block(size_t size) {
  const size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : WEFT_BLOCK_ALIGNMENT;
  struct weft_block *const block = malloc(sizeof *block);
  void *bytes;
  if (!block || posix_memalign(&bytes, alignment, size) != 0) {
    free(block);
    return NULL;
  }
  if (alignment == HUGE_PAGE)
    madvise(bytes, size, MADV_HUGEPAGE);
  *block = (struct weft_block){.bytes = bytes, .size = size};
  return block;
}

struct weft_block *weft_take_block(struct weft_heap *heap, size_t size) {
  if (size > PTRDIFF_MAX)
    return NULL;
  size = weft_round_up(size ? size : 1, WEFT_BLOCK_ALIGNMENT);
  struct weft_block *block = reuse_block(heap, size);
  if (!block) {
    trim_to_bounds(heap);
    block = make_block(size);
  }
  if (!block) {
    trim(heap, 0, 0); /* the original statements may need what was kept */
    return NULL;
  }
  block->holders = 1;
  block->next = heap->blocks;
  heap->blocks = block;
  heap->is_used = true;
  return block;
}

void weft_hold_block(struct weft_block *block) {
  if (block)
    block->holders++;
}

void weft_release_block(struct weft_block *block) {
  if (block)
    block->holders--;
}

void weft_widen_heap(struct weft_heap *heap, size_t bytes, size_t blocks) {
  if (bytes > heap->extra_bytes)
    heap->extra_bytes = bytes;
  if (blocks > heap->extra_blocks)
    heap->extra_blocks = blocks;
}

void weft_recycle_heap(struct weft_heap *heap) {
  if (!heap->is_used)
    return;
  heap->is_used = false;
  for (struct weft_block *block = heap->blocks; block; block = block->next)
    block->holders = 0;
  trim_to_bounds(heap);
}

void weft_free_heap(struct weft_heap *heap) {
  weft_recycle_heap(heap);
  trim(heap, 0, 0);
}

/* ---- Arenas ---- */

/* The start of each block that an arena holds. */
struct weft_chunk {
  alignas(max_align_t) struct weft_block *block;
  struct weft_chunk *previous;
};

void *weft_arena_allocate(struct weft_arena *arena, struct weft_heap *heap, size_t size) {
  if (size > PTRDIFF_MAX)
    return NULL;
  size = weft_round_up(size, alignof(max_align_t));
  if (!arena->chunks || size > arena->room) {
    const size_t usual = arena->chunks ? 2 * arena->chunks->block->size : FIRST_CHUNK;
    const size_t needed = sizeof(struct weft_chunk) + size;
    struct weft_block *const block = weft_take_block(heap, weft_larger(needed, usual));
    if (!block)
      return NULL;
    struct weft_chunk *const chunk = (struct weft_chunk *)block->bytes;
    *chunk = (struct weft_chunk){block, arena->chunks};
    *arena = (struct weft_arena){chunk, (unsigned char *)(chunk + 1), block->size - sizeof *chunk};
  }
  void *const object = arena->free;
  arena->free += size;
  arena->room -= size;
  return memset(object, 0, size);
}

void weft_empty_arena(struct weft_arena *arena) {
  for (const struct weft_chunk *chunk = arena->chunks; chunk; chunk = chunk->previous)
    weft_release_block(chunk->block);
  *arena = (struct weft_arena){0};
}
