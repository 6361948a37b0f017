/* This rank's memory, as the kernel lists it. C does not tell where an object ends, but none goes
 * beyond the mappings that it lies in. */
#ifndef WEFT_RUNTIME_MPI_MEMORY_H
#define WEFT_RUNTIME_MPI_MEMORY_H

#include "runtime/base/spans.h"

/* Zero is one that has not been looked at. */
struct weft_memory {
  struct weft_mapping *mappings;
  int count, descriptor;
  bool is_open;
};

/* False if /proc does not show it. A second call does nothing. */
bool weft_open_memory(struct weft_memory *memory);
void weft_close_memory(struct weft_memory *memory);

/* The readable mappings that touch each other around an address, which may be their end. It is
 * empty if there are none. */
struct weft_span weft_island_at(const struct weft_memory *memory, uintptr_t address);
/* The part of that which has the permissions of the bytes at the address and before it. */
struct weft_span weft_object_limits(const struct weft_memory *memory, uintptr_t address);

/* It cannot fault, and no sanitizer sees it. A page that cannot be read gives zeros. */
void weft_copy_memory(const struct weft_memory *memory, struct weft_span span, char *copy);

/* The whole pages that a span touches. */
struct weft_span weft_pages_of(struct weft_span span);

#endif
