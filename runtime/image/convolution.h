/* A convolution of a 16-bit line, as its kernel sees it. */
#ifndef WEFT_RUNTIME_CONVOLUTION_H
#define WEFT_RUNTIME_CONVOLUTION_H

#include <weft/stage.h>

/* A weight that is not zero. */
struct term {
  int32_t tap, down, right, weight;
};

struct terms {
  struct term *items;
  size_t count;
};

struct convolution {
  /* With separable weights `vertical` makes a row of sums, and `final` reads that. Otherwise
   * `vertical` is empty and `final` reads the taps. */
  struct terms vertical, final;
  ptrdiff_t reach; /* sideways */

  uint16_t small_bits; /* if pixels have no others, every sum fits 16 bits */
  bool fits_32_bits;   /* every sum does */
  bool is_box;         /* 3x3 ones */

  size_t sums_offset; /* of column 0 of the row of sums, in the workspace */
};

/* A term on the current row. The workspace starts with room for one of each. */
struct operand {
  const unsigned char *pixels; /* already moved right */
  int32_t right, weight;
};

/* The step's details are its struct convolution. */
extern weft_kernel_function *const weft_convolution_variants[];

#endif
