#include "helpers.h"

const int32_t shared_kernel[9] = {1, 0, 0, 0, 1};
int brightenings;
static int level = 10;

static void step(freia_data2d *out) {
  freia_aipo_add_const(out, out, 40);
}

void brighten(freia_data2d *out) {
  step(out);
  brightenings++;
  double_up(out);
}

void count_privately(freia_data2d *out) {
  freia_aipo_add_const(out, out, level++);
}

void inspect(freia_data2d *image, int32_t *kernel) {
  freia_aipo_erode_8c(image, image, kernel);
  (void)kernel;
}

__attribute__((weak)) void customize(freia_data2d *out) {
  freia_aipo_add_const(out, out, 1);
}
