/* Sharpens a frame: each pixel becomes the brightest or the darkest of its neighbourhood,
 * whichever is nearer in value. */
#include <freia.h>
#include <stdio.h>

int main(void) {
  const int32_t connexity = 8;
  const uint32_t radius = 3;
  freia_dataio input, output;
  freia_status ret = FREIA_OK;
  int32_t volume = 0;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  const uint32_t width = input.framewidth, height = input.frameheight;
  ret |= freia_common_open_output(&output, 0, width, height, 8);

  freia_data2d *in = freia_common_create_data(8, width, height);
  freia_data2d *high = freia_common_create_data(8, width, height);
  freia_data2d *low = freia_common_create_data(8, width, height);
  freia_data2d *rise = freia_common_create_data(8, width, height);
  freia_data2d *fall = freia_common_create_data(8, width, height);
  freia_data2d *choice = freia_common_create_data(8, width, height);
  freia_data2d *contrast = freia_common_create_data(8, width, height);
  freia_data2d *out = freia_common_create_data(8, width, height);

  ret |= freia_common_rx_image(in, &input);

  ret |= freia_cipo_dilate(high, in, connexity, radius);
  ret |= freia_cipo_erode(low, in, connexity, radius);
  ret |= freia_aipo_sub(contrast, high, low);

  /* The choice is 255 where the pixel is nearer to the brightest, and 0 elsewhere. */
  ret |= freia_aipo_sub(rise, high, in);
  ret |= freia_aipo_sub(fall, in, low);
  ret |= freia_aipo_sup(choice, rise, fall);
  ret |= freia_aipo_sub(choice, rise, choice);
  ret |= freia_aipo_threshold(choice, choice, 1, 255, true);

  ret |= freia_aipo_replace_const(high, choice, high, 255);
  ret |= freia_aipo_replace_const(low, choice, low, 0);
  ret |= freia_aipo_sup(out, high, low);
  ret |= freia_aipo_global_vol(out, &volume);

  printf("volume %d\n", volume);
  ret |= freia_common_tx_image(out, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(contrast, &output);
  ret |= freia_common_tx_image(choice, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(high);
  freia_common_destruct_data(low);
  freia_common_destruct_data(rise);
  freia_common_destruct_data(fall);
  freia_common_destruct_data(choice);
  freia_common_destruct_data(contrast);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
