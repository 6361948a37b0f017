#include "analyzer/base/map.h"

#define uthash_malloc(size) arena_allocate(arena, size)
#define uthash_free(pointer, size) ((void)0)
#include <uthash.h>

struct map_entry {
  void *value;
  UT_hash_handle hh;
};

// NOLINTBEGIN(readability-function-size): uthash's macros are long
static struct map_entry *find_entry(const struct map *map, const void *key, size_t size) {
  struct map_entry *entry;
  HASH_FIND(hh, map->entries, key, size, entry);
  return entry;
}

void **map_slot(struct arena *arena, struct map *map, const void *key, size_t size) {
  struct map_entry *entry = find_entry(map, key, size);
  if (!entry) {
    const void *kept = arena_copy(arena, key, size);
    entry = arena_allocate(arena, sizeof *entry);
    HASH_ADD_KEYPTR(hh, map->entries, kept, size, entry);
  }
  return &entry->value;
}
// NOLINTEND(readability-function-size)

void *map_find(const struct map *map, const void *key, size_t size) {
  const struct map_entry *entry = find_entry(map, key, size);
  return entry ? entry->value : NULL;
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
