#include "helpers.h"

void customize(freia_data2d *out) {
  freia_aipo_not(out, out);
  double_up(out);
}
