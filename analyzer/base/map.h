/* A hash table from bytes to pointers: uthash, in an arena. */
#ifndef ANALYZER_BASE_MAP_H
#define ANALYZER_BASE_MAP_H

#include "analyzer/base/arena.h"

/* Zero is an empty map. */
struct map {
  struct map_entry *entries;
};

/* NULL if the key is absent. */
void *map_find(const struct map *map, const void *key, size_t size);
/* Where the key's value is kept; NULL is there if the key is new. The key is copied. */
__attribute__((returns_nonnull)) void **map_slot(struct arena *arena, struct map *map,
                                                 const void *key, size_t size);
/* The map's own copy of a slot's key. */
const void *map_key(void *const *slot);

void *map_find_name(const struct map *map, const char *name);
__attribute__((returns_nonnull)) void **map_name_slot(struct arena *arena, struct map *map,
                                                      const char *name);

/* Keyed by an object's identity. */
void *map_find_address(const struct map *map, const void *address);
__attribute__((returns_nonnull)) void **map_address_slot(struct arena *arena, struct map *map,
                                                         const void *address);

/* The value of `computation` for this object, which is computed only the first time. */
#define REMEMBERED(arena, map, address, computation)                                               \
  __extension__({                                                                                  \
    void **remembered = map_address_slot(arena, map, address);                                     \
    if (!*remembered) {                                                                            \
      const __typeof__(computation) computed = computation;                                        \
      *remembered = arena_copy(arena, &computed, sizeof computed);                                 \
    }                                                                                              \
    *(__typeof__(computation) *)*remembered;                                                       \
  })

#endif
