#include "analyzer/base/map.h"

#include <string.h>

/* A word at a time, since keys are mostly addresses, numbers and whole states of a machine. */
static unsigned hash_of(const void *key, size_t size) {
  static const uint64_t ODD = 0x9e3779b97f4a7c15;
  const unsigned char *bytes = key;
  uint64_t hash = size, word;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = ((hash << 23 | hash >> 41) ^ word) * ODD;
  }
  for (word = 0; size; size--)
    word = word << 8 | *bytes++;
  hash = (hash ^ hash >> 32 ^ word) * ODD;
  return (unsigned)((hash ^ hash >> 32) * ODD >> 32);
}

#define uthash_malloc(size) arena_allocate(arena, size)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

struct map_entry {
  void *value;
  UT_hash_handle hh;
};

// NOLINTBEGIN(readability-function-size): uthash's macros are long
static struct map_entry *find_entry(const struct map *map, const void *key, size_t size,
                                    unsigned hash) {
  struct map_entry *entry;
  HASH_FIND_BYHASHVALUE(hh, map->entries, key, size, hash, entry);
  return entry;
}

void **map_slot(struct arena *arena, struct map *map, const void *key, size_t size) {
  const unsigned hash = hash_of(key, size);
  struct map_entry *entry = find_entry(map, key, size, hash);
  if (!entry) {
    const void *kept = arena_copy(arena, key, size);
    entry = arena_allocate(arena, sizeof *entry);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, map->entries, kept, size, hash, entry);
  }
  return &entry->value;
}
// NOLINTEND(readability-function-size)

void *map_find(const struct map *map, const void *key, size_t size) {
  const struct map_entry *entry = find_entry(map, key, size, hash_of(key, size));
  return entry ? entry->value : NULL;
}

const void *map_key(void *const *slot) {
  return ((const struct map_entry *)slot)->hh.key;
}

void *map_find_name(const struct map *map, const char *name) {
  return map_find(map, name, strlen(name));
}

void **map_name_slot(struct arena *arena, struct map *map, const char *name) {
  return map_slot(arena, map, name, strlen(name));
}

void *map_find_address(const struct map *map, const void *address) {
  return map_find(map, &address, sizeof address);
}

void **map_address_slot(struct arena *arena, struct map *map, const void *address) {
  return map_slot(arena, map, &address, sizeof address);
}
