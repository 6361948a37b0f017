/* Two branches of very unequal delay that meet again. */
#include <freia.h>

static void filter(freia_data2d *out, const freia_data2d *in) {
  freia_data2d *near = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_data2d *far = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_aipo_median_8c(near, in, freia_morpho_kernel_8c);
  freia_aipo_copy(far, near);
  for (int step = 0; step < 6; step++) {
    freia_aipo_median_8c(far, far, freia_morpho_kernel_8c);
    freia_aipo_mul_const(far, far, 3);
  }
  freia_aipo_xor(far, far, near);
  freia_aipo_median_8c(far, far, freia_morpho_kernel_8c);
  freia_aipo_sub(out, far, near);
  freia_common_destruct_data(near);
  freia_common_destruct_data(far);
}

#include "filter_main.h"
