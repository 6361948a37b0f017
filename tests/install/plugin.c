/* A shared library with a region. */
#include <freia.h>

void brighten(freia_data2d *out, freia_data2d *in);

void brighten(freia_data2d *out, freia_data2d *in) {
  freia_aipo_add_const(out, in, 3);
  freia_aipo_xor(out, out, in);
}
