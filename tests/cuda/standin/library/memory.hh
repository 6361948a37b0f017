/* Device memory and pinned memory. Each allocation is a mapping between two guard pages, and a
 * device's can be touched only while it is open. */
#ifndef STANDIN_MEMORY_HH
#define STANDIN_MEMORY_HH

#include "races.hh"

#include <standin/device.cuh>

namespace standin {

constexpr int pinned = -1; /* in place of a device */

struct Allocation {
  Span bytes, pages;
  int device;
  bool is_open;
  History *histories; /* of each byte; null until a race is looked for */
};

/* Null if there is no room. */
void *allocate(int owner, size_t size);
void release(Allocation &allocation);
/* The one whose pages or guards hold the address, or null. */
Allocation *allocation_near(const void *address);
History *histories_of(Allocation &allocation);

void open(Allocation &allocation);
/* Opens the memory of that device, and closes all other. */
void open_device(int device);
void close_devices();

/* Zeroed pages that cost nothing until they are touched. */
char *map_pages(size_t size);
size_t page_size();

} // namespace standin

#endif
