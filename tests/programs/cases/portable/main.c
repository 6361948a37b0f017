/* A pipeline in a header that two files include, and that asks which compiler reads it.
 * library operations: 0
 * never says: not rewritten
 * also under: -Dfreia_aipo_absdiff=freia_aipo_xor
 * also under: -Dfreia_morpho_kernel_8c=freia_morpho_kernel_4c
 * also under: -Dfloat=double */
#include "portable.h"

int main(void) {
  freia_data2d *in = picture(1), *out = blank();
  const float large = (float)16777217;
  smooth(out, in);
  SHOW(out);
  outline(out, in);
  freia_aipo_dilate_8c(out, out, freia_morpho_kernel_8c);
  freia_aipo_add_const(out, out, (int)large & 1);
  SHOW(out);
  return 0;
}
