/* Helpers in other files, which may be edited and compiled alone.
 * library operations: 0
 * edit: helpers.c 40 41
 * edit: helpers.c (void)kernel kernel[0]=1
 * edit: override.c not( log2( */
#include "helpers.h"

static int32_t own_kernel[9] = {0, 1, 0, 0, 1};
static int level = 70;

static void step(freia_data2d *out) {
  freia_aipo_add_const(out, out, level++);
}

/* says: 5 operations, of 5 in the source, in 1 stage */
static void fused(freia_data2d *out) {
  step(out);
  brighten(out);
  double_up(out);
  freia_aipo_dilate_8c(out, out, shared_kernel);
}

static void with_private_state(freia_data2d *out) {
  step(out);
  count_privately(out);
  customize(out);
}

static void with_a_lent_kernel(freia_data2d *out) {
  freia_aipo_dilate_8c(out, out, own_kernel);
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    freia_data2d *out = picture(round);
    APART(fused)(out);
    SHOW(out);
    APART(with_private_state)(out);
    SHOW(out);
    inspect(picture(3), own_kernel);
    APART(with_a_lent_kernel)(out);
    SHOW(out);
  }
  PRINT(brightenings);
  return 0;
}
