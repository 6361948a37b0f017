/* What the headers and the library tell each other about a kernel. */
#ifndef STANDIN_DEVICE_CUH
#define STANDIN_DEVICE_CUH

#include "api.cuh"
#include "vectors.cuh"

#include <stdint.h>

/* For the stand-in's own code inside a checked file. */
#define STANDIN_UNCHECKED __attribute__((__no_sanitize__("thread")))

namespace standin {

struct Span {
  char *start, *end;

  size_t size() const {
    return end - start;
  }
  bool holds(const void *address, size_t length) const {
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)start;
    return offset < size() && length <= size() - offset;
  }
};

/* Of one .cu file, as the host thread that runs its kernel sees them. */
struct Variables {
  Span shared, constant;
};

struct Parameter {
  size_t size, alignment;
};

struct Kernel {
  void (*function)();
  void (*call)(void (*function)(), void **arguments);
  Variables (*variables)();
  const Parameter *parameters; /* up to one of size zero */
};

cudaError_t launch(const Kernel &kernel, dim3 grid, dim3 block, void **arguments,
                   size_t dynamic_bytes, cudaStream_t stream);

struct Votes {
  int ayes, voters;
};
Votes meet_block(bool vote, const char *file, int line);

struct Exchange {
  uint64_t value;  /* what lane `source` offered */
  unsigned ballot; /* the lanes that offered anything but zero */
};
Exchange meet_warp(unsigned mask, uint64_t offer, unsigned source, bool orders_memory = false);
unsigned lane();

void note_atomic(const void *address, size_t size);
void note_fence();

} // namespace standin

#endif
