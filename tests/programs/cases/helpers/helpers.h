#ifndef HELPERS_H
#define HELPERS_H

#include "tests/programs/support.h"

extern const int32_t shared_kernel[9];
extern int brightenings;

void brighten(freia_data2d *out);
void count_privately(freia_data2d *out);
void inspect(freia_data2d *image, int32_t *kernel);
void customize(freia_data2d *out);

static inline void double_up(freia_data2d *out) {
  freia_aipo_add(out, out, out);
}

#endif
