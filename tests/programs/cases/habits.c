/* What real programs put between and around their calls.
 * library operations: 0 */
#include "tests/programs/support.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct settings {
  int32_t kernel[9];
  int connexity, radius;
  bool is_inverted, is_verbose;
  const char *method;
  enum { SOFT, HARD } edge;
};

static void from_settings(freia_data2d *out, freia_data2d *in, const struct settings *settings) {
  freia_aipo_erode_8c(out, in, settings->kernel);
  freia_cipo_open(out, out, settings->connexity, settings->radius);
  if (settings->is_inverted)
    freia_aipo_not(out, out);
  if (settings->is_verbose)
    printf("opened by %d\n", settings->radius);
  if (strcmp(settings->method, "gradient") == 0)
    freia_cipo_gradient(out, out, settings->connexity, 1);
  else
    freia_aipo_xor(out, out, in);
  switch (settings->edge) {
  case SOFT:
    freia_aipo_div_const(out, out, 2);
    break;
  case HARD:
    freia_aipo_threshold(out, out, 20, 255, true);
    break;
  }
}

static freia_status with_cleanup(freia_data2d *out, freia_data2d *in) {
  freia_status status = FREIA_OK;
  freia_data2d *first = NULL, *second = NULL;
  assert(out && in);
  if (!(first = freia_common_create_data(in->bpp, in->widthWa, in->heightWa)))
    return FREIA_NULL_PARAM;
  second = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  if (!second) {
    status = FREIA_NULL_PARAM;
    goto cleanup;
  }
  if ((status = freia_cipo_dilate(first, in, 8, 2)) != FREIA_OK)
    goto cleanup;
  status = freia_cipo_erode(second, in, 8, 2);
  if (status != FREIA_OK) {
    fprintf(stderr, "erosion failed\n");
    goto cleanup;
  }
  status = freia_aipo_sub(out, first, second);
cleanup:
  if (second)
    freia_common_destruct_data(second);
  freia_common_destruct_data(first);
  return status;
}

static int with_declarations(freia_data2d *out, freia_data2d *in) {
  freia_aipo_not(out, in);
  int32_t least, most;
  freia_aipo_global_min(out, &least);
  freia_aipo_global_max(out, &most);
  const int32_t middle = (least + most) / 2;
  const int32_t kernel[9] = {1, 0, middle & 1, 0, 1, 0, 1, 0, 1};
  freia_aipo_sub_const(out, out, middle);
  typedef int32_t volume_t;
  volume_t volume;
  freia_status status = freia_aipo_global_vol(out, &volume);
  PRINT(volume);
  freia_aipo_dilate_8c(out, out, kernel);
  return middle + status;
}

static void with_output(freia_data2d *out, freia_data2d *in) {
  freia_dataio input, output;
  freia_common_open_input(&input, 0);
  freia_common_open_output(&output, 0, WIDTH, HEIGHT, 8);
  while (freia_common_rx_image(in, &input) == FREIA_OK) {
    int32_t peak;
    uint32_t x, y;
    freia_cipo_gradient(out, in, 8, 1);
    freia_aipo_global_max_coord(out, &peak, &x, &y);
    printf("%d at %u, %u\n", peak, x, y);
    freia_common_draw_rect(out, 2, 3, (int32_t)x, (int32_t)y, 255);
    freia_aipo_sup(out, out, in);
    freia_common_tx_image(out, &output);
    freia_common_set(out, 1, 1, freia_common_get(out, 5, 5) / 2);
    freia_aipo_not(out, out);
    ((uint8_t *)out->row[2])[3] ^= 0x55;
    freia_cipo_dilate(out, out, 4, 1);
    freia_common_tx_image(out, &output);
  }
  freia_common_close_input(&input);
  freia_common_close_output(&output);
}

static void with_diagnostic_pragmas(freia_data2d *out) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-result"
  freia_aipo_not(out, out);
#pragma GCC diagnostic pop
}

static void with_computed_parameters(freia_data2d *out, const char *text) {
  const int radius = (int)lround(sqrt(strtod(text, NULL)));
  freia_cipo_dilate(out, out, 8, radius);
}

int main(void) {
  freia_data2d *in = picture(1), *out = blank();
  const struct settings settings[] = {
      {{0, 1, 0, 1, 1, 0, 0, 0, 1}, 8, 2, true, false, "gradient", SOFT},
      {{1, 1, 1, 0, 0, 0, 0, 1, 0}, 6, 1, false, true, "", HARD},
      {{0, 0, 0, 1, 1, 1, 0, 0, 0}, 4, 0, true, true, "", SOFT}};
  for (int index = 0; index < 3; index++) {
    APART(from_settings)(out, in, &settings[index]);
    SHOW(out);
  }
  PRINT(APART(with_cleanup)(out, in));
  SHOW(out);
  PRINT(APART(with_declarations)(out, in));
  SHOW(out);
  APART(with_output)(out, in);
  APART(with_diagnostic_pragmas)(out);
  APART(with_computed_parameters)(out, "4.2");
  SHOW(out);
  return 0;
}
