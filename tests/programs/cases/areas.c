/* Working areas that move between regions. */
#include "tests/programs/support.h"

/* falls back: in is 37x21, not */
static void around_the_brightest(freia_data2d *out, freia_data2d *in) {
  int32_t peak;
  uint32_t x, y;
  freia_cipo_gradient(out, in, 8, 1);
  freia_aipo_global_max_coord(out, &peak, &x, &y);
  PRINT(peak);
  freia_common_set_wa(out, x / 2 + 1, y / 2, WIDTH - x / 2 - 1, HEIGHT - y / 2);
  freia_status status = freia_aipo_not(out, out);
  status |= freia_aipo_add(out, out, in);
  status |= freia_aipo_add_const(out, out, 5);
  PRINT(status);
  freia_common_reset_wa(out);
}

static void through_a_short_lived_view(freia_data2d *out, freia_data2d *in) {
  freia_data2d *view = freia_common_create_data_link(out);
  freia_aipo_not(view, in);
  freia_aipo_add(view, view, view);
  freia_common_destruct_data_link(view);
}

int main(void) {
  freia_data2d *in = picture(1), *out = blank();
  APART(around_the_brightest)(out, in);
  SHOW(out);
  APART(through_a_short_lived_view)(out, in);
  SHOW(out);
  return 0;
}
