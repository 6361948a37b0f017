/* Memory that is freed all at once, and lists that live in it. Exhaustion ends the program. */
#ifndef ANALYZER_BASE_ARENA_H
#define ANALYZER_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is an empty arena. */
struct arena {
  struct arena_chunk *chunks;
  size_t used, capacity; /* of the newest chunk */
  size_t total;          /* of all its chunks */
  struct arena *children, *sibling;
};

/* Zero-filled, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_allocate(struct arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(struct arena *arena, const void *bytes,
                                                  size_t size);
/* A terminated copy of `length` bytes. */
__attribute__((returns_nonnull)) char *arena_string(struct arena *arena, const char *bytes,
                                                    size_t length);
/* An arena that may be freed early, and otherwise is with its parent. */
struct arena *child_arena(struct arena *parent);
void arena_free(struct arena *arena);

#define NEW(arena, type, ...) ((type *)arena_copy(arena, &(type){__VA_ARGS__}, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_allocate(arena, (count) * sizeof(type)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The members of a growing array: struct names { LIST(const char *); }. Zero is an empty list. */
#define LIST(...)                                                                                  \
  __typeof__(__VA_ARGS__) *items;                                                                  \
  size_t count, capacity

__attribute__((returns_nonnull)) void *list_reserve(struct arena *arena, void *items, size_t count,
                                                    size_t *capacity, size_t item_size);

#define APPEND(arena, list, ...)                                                                   \
  __extension__({                                                                                  \
    __typeof__(*(list)->items) appended = (__VA_ARGS__);                                           \
    (list)->items =                                                                                \
        list_reserve(arena, (list)->items, (list)->count, &(list)->capacity, sizeof appended);     \
    (list)->items[(list)->count++] = appended;                                                     \
  })

/* Loops with `item` pointing at each element. The body must not append to the list. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define EACH(item, list)                                                                           \
  for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; \
       item++)
// NOLINTEND(bugprone-macro-parentheses)

bool list_contains(const void *items, size_t count, const void *wanted, size_t item_size);

/* For items that are equal when their bytes are. */
#define CONTAINS(list, wanted)                                                                     \
  list_contains((list).items, (list).count, (__typeof__(*(list).items)[]){wanted},                 \
                sizeof *(list).items)

/* Appends an item that the list does not contain yet. */
#define APPEND_ONCE(arena, list, item)                                                             \
  do {                                                                                             \
    if (!CONTAINS(*(list), item))                                                                  \
      APPEND(arena, list, item);                                                                   \
  } while (0)

struct strings {
  LIST(const char *);
};

#endif
