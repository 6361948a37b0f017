/* What the driver in trials.c shares with a suite of FREIA programs. */
#ifndef WEFT_TESTS_SUPPORT_TRIALS_H
#define WEFT_TESTS_SUPPORT_TRIALS_H

#include <freia.h>

/* Values that a program learns only when it runs. */
struct given {
  int32_t constants[4];
  uint32_t counts[2];     /* small */
  int32_t connexities[2]; /* valid */
  bool flags[2];
  int32_t kernels[2][9];
  int32_t weights[49];
  uint32_t sides[2]; /* odd, and at most 7 */
  uint32_t horizon;  /* of a correlation with these two: */
  freia_data2d *reference, *scores;
};

struct found {
  freia_status status;
  int32_t values[4];
  uint32_t naturals[4];
};

/* The images have one size. x and y share a depth, which may differ from that of the others. */
struct program {
  const char *name;
  void (*run)(freia_data2d *a, freia_data2d *b, freia_data2d *c, freia_data2d *d, freia_data2d *x,
              freia_data2d *y, const struct given *given, struct found *found);
  bool takes_overlap; /* some trials give a and b the same pixels */
};

extern const struct program programs[]; /* ends with a null name */

#endif
