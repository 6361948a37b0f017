/* Finds aneurysms in an angiogram of the retina: bright spots that, unlike the vessels, are short
 * in every direction. */
#include "../common/directional.h"
#include <freia.h>

#define CONNEXITY 8
#define SPOT_RADIUS 5

static freia_status erase_spots(freia_data2d *out, const freia_data2d *in) {
  const int32_t *directions[] = {kernel_horizontal, kernel_vertical, kernel_rising};
  freia_status ret = FREIA_OK;
  freia_data2d *negative = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_data2d *closed = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);

  ret |= freia_aipo_not(negative, in);
  ret |= freia_aipo_set_constant(out, out->bpp == 16 ? 32767 : 255);
  for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
    ret |= directional_close(closed, negative, directions[i], CONNEXITY, SPOT_RADIUS);
    ret |= freia_aipo_inf(out, out, closed);
  }
  ret |= freia_aipo_not(out, out);

  freia_common_destruct_data(negative);
  freia_common_destruct_data(closed);
  return ret;
}

int main(int argc, char **argv) {
  freia_dataio input, output;
  freia_data2d *in, *vessels, *spots, *overlay;
  freia_status ret = FREIA_OK;

  freia_initialize(argc, argv);
  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  in = freia_common_create_data(8, input.framewidth, input.frameheight);
  vessels = freia_common_create_data(8, input.framewidth, input.frameheight);
  spots = freia_common_create_data(8, input.framewidth, input.frameheight);
  overlay = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  /* The reconstruction gives the vessels back their bends, which were erased with the spots. */
  ret |= erase_spots(vessels, in);
  ret |= freia_cipo_geodesic_reconstruct_dilate(vessels, in, CONNEXITY);
  ret |= freia_aipo_sub(spots, in, vessels);
  ret |= freia_aipo_mul_const(spots, spots, 2);
  ret |= freia_aipo_threshold(spots, spots, 90, spots->bpp == 16 ? 32767 : 255, true);

  ret |= freia_cipo_outer_gradient(overlay, spots, CONNEXITY, 2);
  ret |= freia_aipo_sup(overlay, overlay, in);

  ret |= freia_common_tx_image(spots, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(vessels, &output);
  ret |= freia_common_tx_image(overlay, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(vessels);
  freia_common_destruct_data(spots);
  freia_common_destruct_data(overlay);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  freia_shutdown();
  return ret != FREIA_OK;
}
