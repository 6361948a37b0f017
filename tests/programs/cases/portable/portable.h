#ifndef PORTABLE_H
#define PORTABLE_H

#include "tests/programs/support.h"

#include <math.h>
#include <stdlib.h>

#if defined(__clang__)
#define STRENGTH 3
#elif defined(__GNUC__) && __GNUC__ >= 7
#define STRENGTH 2
#else
#define STRENGTH 1
#endif

static inline void smooth(freia_data2d *out, freia_data2d *in) {
  freia_cipo_open(out, in, 8, STRENGTH);
  freia_cipo_close(out, out, 8, STRENGTH);
}

static inline void never_called(freia_data2d *out) {
  freia_aipo_not(out, out);
}

void outline(freia_data2d *out, freia_data2d *in);

#endif
