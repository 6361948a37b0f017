/* Keeps the license plates of a frame, and blacks out the rest. */
#include "../common/directional.h"
#include <freia.h>

#define CONNEXITY 8

/* Along a row of lettering, both dark ink and bright ground are always near. */
static freia_status find_lettering(freia_data2d *mask, const freia_data2d *in) {
  freia_status ret = FREIA_OK;
  freia_data2d *ink = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_data2d *ground = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);

  ret |= directional_open(ink, in, kernel_horizontal, CONNEXITY, 15);
  ret |= directional_close(ground, in, kernel_horizontal, CONNEXITY, 8);
  ret |= freia_aipo_threshold(ink, ink, 1, 50, true);
  ret |= freia_aipo_threshold(ground, ground, 150, 255, true);
  ret |= freia_aipo_and(mask, ink, ground);

  freia_common_destruct_data(ink);
  freia_common_destruct_data(ground);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *mask = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *outline = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *out = freia_common_create_data(16, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  /* Drop what is too low or too narrow for a plate, and leave a margin around the rest. */
  ret |= find_lettering(mask, in);
  ret |= directional_open(mask, mask, kernel_vertical, CONNEXITY, 4);
  ret |= directional_open(mask, mask, kernel_horizontal, CONNEXITY, 4);
  ret |= freia_cipo_dilate(mask, mask, CONNEXITY, 3);
  ret |= freia_cipo_outer_gradient(outline, mask, CONNEXITY, 1);
  ret |= freia_aipo_and(out, mask, in);

  ret |= freia_common_tx_image(out, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(outline, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(mask);
  freia_common_destruct_data(outline);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
