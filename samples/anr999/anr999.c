/* Measures a frame, then transmits its dilation and its thick gradient. */
#include <freia.h>
#include <stdio.h>

#define CONNEXITY 8
#define RADIUS 10

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;
  int32_t minimum = 0, volume = 0;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *dilated = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *gradient = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  ret |= freia_aipo_global_min(in, &minimum);
  ret |= freia_aipo_global_vol(in, &volume);
  ret |= freia_cipo_dilate(dilated, in, CONNEXITY, RADIUS);
  ret |= freia_cipo_gradient(gradient, in, CONNEXITY, RADIUS);

  printf("minimum %d, volume %d\n", minimum, volume);
  ret |= freia_common_tx_image(dilated, &output);
  ret |= freia_common_tx_image(gradient, &output);

  freia_common_destruct_data(in);
  freia_common_destruct_data(dilated);
  freia_common_destruct_data(gradient);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
