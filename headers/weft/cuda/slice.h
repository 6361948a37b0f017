/* What libweft tells the kernel of a split loop. Both C and CUDA read this. */
#ifndef WEFT_CUDA_SLICE_H
#define WEFT_CUDA_SLICE_H

#include <stddef.h>
#include <stdint.h>

enum { WEFT_ARGUMENT_LIMIT = 4096 }; /* bytes */

/* The trips of one launch. A worker is a thread or a block, and is what a part is on the cores. */
struct weft_slice {
  long first, end;
  long workers;
  int *error;   /* for errno; starts as zero */
  void *states; /* one for each worker */
  char *parts;  /* their private memory, `stride` bytes apart; the last starts as zero */
  size_t stride;
};

/* A kernel keeps the program's own addresses, and moves each to the device as it follows it. */
struct weft_window {
  char *base; /* what stands for the base of the window's accesses */
  long marks; /* unless it is 0, each store also sets the bytes that lie this far on */
};

/* Where a part has its private memory. */
struct weft_share {
  long start, length;
  long low; /* the offset from the program's base that `start` stands for */
};

/* For the kernel that packs marks into bits. */
struct weft_marks {
  const char *bytes;
  uint8_t *bits;
  size_t count;
};

#endif
