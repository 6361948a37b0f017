#include "analyzer/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WEFT_FUZZING /* a chunk for each object, so that the address sanitizer sees its ends */
enum { SMALLEST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
enum { SMALLEST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };
#endif

struct arena_chunk {
  struct arena_chunk *older;
  alignas(max_align_t) char bytes[];
};

static void add_chunk(struct arena *arena, size_t size) {
  size_t capacity = arena->capacity < LARGEST_CHUNK ? 2 * arena->capacity : LARGEST_CHUNK;
  capacity = capacity > SMALLEST_CHUNK ? capacity : SMALLEST_CHUNK;
  capacity = capacity > size ? capacity : size;
  struct arena_chunk *chunk = calloc(1, sizeof *chunk + capacity);
  if (!chunk) {
    fputs("weft: error: out of memory\n", stderr);
    exit(2);
  }
  chunk->older = arena->chunks;
  arena->chunks = chunk;
  arena->used = 0;
  arena->capacity = capacity;
  arena->total += capacity;
}

void *arena_allocate(struct arena *arena, size_t size) {
  size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
  if (!arena->chunks || size > arena->capacity - arena->used)
    add_chunk(arena, size);
  arena->used += size;
  return arena->chunks->bytes + arena->used - size;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) {
  void *copy = arena_allocate(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(struct arena *arena, const char *bytes, size_t length) {
  char *copy = arena_allocate(arena, length + 1);
  return length ? memcpy(copy, bytes, length) : copy;
}

struct arena *child_arena(struct arena *parent) {
  parent->children = NEW(parent, struct arena, .sibling = parent->children);
  return parent->children;
}

void arena_free(struct arena *arena) {
  for (struct arena *child = arena->children; child; child = child->sibling)
    arena_free(child);
  while (arena->chunks) {
    struct arena_chunk *older = arena->chunks->older;
    free(arena->chunks);
    arena->chunks = older;
  }
  *arena = (struct arena){.sibling = arena->sibling};
}

void *list_reserve(struct arena *arena, void *items, size_t count, size_t *capacity,
                   size_t item_size) {
  if (items && count < *capacity)
    return items;
  *capacity = count ? 2 * count : 4;
  void *larger = arena_allocate(arena, *capacity * item_size);
  return items ? memcpy(larger, items, count * item_size) : larger;
}

bool list_contains(const void *items, size_t count, const void *wanted, size_t item_size) {
  for (size_t index = 0; index < count; index++)
    if (memcmp((const char *)items + index * item_size, wanted, item_size) == 0)
      return true;
  return false;
}
