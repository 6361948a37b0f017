#include "runtime/mpi/memory.h"

#include "runtime/channels/failure.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct weft_mapping {
  struct weft_span span;
  char permissions[4];
};

/* A line starts with "START-END rwxp". */
static void add_mapping(struct weft_memory *memory, char *line) {
  struct weft_mapping mapping;
  mapping.span.start = strtoul(line, &line, 16);
  mapping.span.end = strtoul(line + 1, &line, 16);
  memcpy(mapping.permissions, line + 1, sizeof mapping.permissions);
  if (mapping.permissions[0] != 'r')
    return;
  memory->mappings = weft_make_room(memory->mappings, memory->count, sizeof mapping);
  memory->mappings[memory->count++] = mapping;
}

bool weft_open_memory(struct weft_memory *memory) {
  FILE *const list = memory->is_open ? NULL : fopen("/proc/self/maps", "re");
  if (!list)
    return memory->is_open;
  memory->descriptor = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  memory->is_open = memory->descriptor >= 0;
  char *line = NULL;
  for (size_t room = 0; memory->is_open && getline(&line, &room, list) > 0;)
    add_mapping(memory, line);
  free(line);
  fclose(list);
  return memory->is_open;
}

void weft_close_memory(struct weft_memory *memory) {
  if (memory->is_open)
    close(memory->descriptor);
  free(memory->mappings);
}

static bool continues(const struct weft_mapping *mapping, bool must_be_alike) {
  return mapping[0].span.end == mapping[1].span.start &&
         (!must_be_alike ||
          memcmp(mapping[0].permissions, mapping[1].permissions, sizeof mapping->permissions) == 0);
}

static struct weft_span span_around(const struct weft_memory *memory, uintptr_t address,
                                    bool must_be_alike) {
  const struct weft_mapping *const mappings = memory->mappings;
  int first = 0;
  for (int beyond = memory->count; first < beyond;) {
    const int middle = (first + beyond) / 2;
    if (mappings[middle].span.end < address)
      first = middle + 1;
    else
      beyond = middle;
  }
  if (first == memory->count || address < mappings[first].span.start)
    return (struct weft_span){0};
  int last = first + (first + 1 < memory->count && mappings[first + 1].span.start == address);
  while (first > 0 && continues(&mappings[first - 1], must_be_alike))
    first--;
  while (last + 1 < memory->count && continues(&mappings[last], must_be_alike))
    last++;
  return (struct weft_span){mappings[first].span.start, mappings[last].span.end};
}

struct weft_span weft_island_at(const struct weft_memory *memory, uintptr_t address) {
  return span_around(memory, address, false);
}

struct weft_span weft_object_limits(const struct weft_memory *memory, uintptr_t address) {
  return span_around(memory, address, true);
}

struct weft_span weft_pages_of(struct weft_span span) {
  const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
  return (struct weft_span){span.start & -page, (span.end + page - 1) & -page};
}

void weft_copy_memory(const struct weft_memory *memory, struct weft_span span, char *copy) {
  while (span.start < span.end) {
    ssize_t size = pread(memory->descriptor, copy, weft_length_of(span), (off_t)span.start);
    if (size <= 0) {
      const uintptr_t next = weft_pages_of((struct weft_span){span.start, span.start + 1}).end;
      size = (ssize_t)(weft_smaller(next, span.end) - span.start);
      memset(copy, 0, (size_t)size);
    }
    copy += size;
    span.start += (size_t)size;
  }
}
