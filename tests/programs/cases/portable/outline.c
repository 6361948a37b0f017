#include "portable.h"

void outline(freia_data2d *out, freia_data2d *in) {
  smooth(out, in);
  freia_aipo_absdiff(out, out, in);
}
