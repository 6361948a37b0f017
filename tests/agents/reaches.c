/* Steps that reach far, only one way, or straight into the image that is loaded. */
#include <freia.h>

static const int32_t weights[41] = {1, 2, 3};
static const int32_t upwards[9] = {1, 0, 1, 0, 1, 0, 0, 0, 0};

static void filter(freia_data2d *out, const freia_data2d *in) {
  freia_data2d *near = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_aipo_convolution(near, in, weights, 1, 41);
  freia_aipo_median_8c(out, near, freia_morpho_kernel_8c);
  for (int step = 0; step < 30; step++)
    freia_aipo_dilate_8c(out, out, upwards);
  freia_aipo_sub(out, out, near);
  freia_common_destruct_data(near);
}

#include "filter_main.h"
