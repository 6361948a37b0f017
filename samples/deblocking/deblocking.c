/* Hides the blocks of a compressed frame: the flatter a place is, the more it is blurred. */
#include <freia.h>

#define LEVELS 8

/* Stretches the values of an image over all that its depth can hold. */
static freia_status stretch(freia_data2d *im) {
  freia_status ret = FREIA_OK;
  int32_t white = im->bpp == 16 ? 32767 : 255;
  int32_t least = 0, greatest = 0;

  ret |= freia_aipo_global_min(im, &least);
  ret |= freia_aipo_global_max(im, &greatest);
  ret |= freia_aipo_sub_const(im, im, least);
  ret |= freia_aipo_mul_const(im, im, greatest > least ? white / (greatest - least) : 0);
  return ret;
}

/* From 0 on the sharpest edges to LEVELS - 1 where the frame is flat. */
static freia_status choose_levels(freia_data2d *levels, const freia_data2d *in) {
  freia_status ret = FREIA_OK;

  ret |= freia_cipo_gradient(levels, in, 8, 1);
  ret |= stretch(levels);
  ret |= freia_aipo_div_const(levels, levels, 128);
  ret |= freia_aipo_log2(levels, levels);
  ret |= freia_aipo_const_sub(levels, levels, LEVELS - 1);
  return ret;
}

/* Blurs each pixel as many times as its level says. */
static freia_status blur_by_level(freia_data2d *out, const freia_data2d *in,
                                  const freia_data2d *levels) {
  const int32_t box[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  freia_status ret = FREIA_OK;
  freia_data2d *blurred = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_data2d *chosen = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);

  ret |= freia_aipo_copy(blurred, in);
  ret |= freia_aipo_set_constant(out, 0);
  for (int32_t level = 0; level < LEVELS; level++) {
    ret |= freia_aipo_replace_const(chosen, levels, blurred, level);
    ret |= freia_aipo_or(out, out, chosen);
    ret |= freia_aipo_convolution(blurred, blurred, box, 3, 3);
  }

  freia_common_destruct_data(blurred);
  freia_common_destruct_data(chosen);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *levels = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *shades = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *out = freia_common_create_data(16, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  ret |= choose_levels(levels, in);
  ret |= freia_aipo_mul_const(shades, levels, 255 / (LEVELS - 1));
  ret |= blur_by_level(out, in, levels);

  ret |= freia_common_tx_image(out, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(shades, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(levels);
  freia_common_destruct_data(shades);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
