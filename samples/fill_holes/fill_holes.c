/* Fills the holes of a 16-bit frame, and then clears whatever touches its border. */
#include <freia.h>

#define CONNEXITY 8

/* The image's border, with one value inside it. */
static freia_status keep_border(freia_data2d *marker, const freia_data2d *image, int32_t inside) {
  freia_status ret = freia_aipo_copy(marker, image);
  ret |= freia_common_draw_filled_rect(marker, 1, 1, (int32_t)image->width - 2,
                                       (int32_t)image->height - 2, inside);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *filled = freia_common_create_data(16, input.framewidth, input.frameheight);
  freia_data2d *out = freia_common_create_data(16, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  ret |= keep_border(filled, in, 32767);
  ret |= freia_cipo_geodesic_reconstruct_erode(filled, in, CONNEXITY);

  ret |= keep_border(out, filled, 0);
  ret |= freia_cipo_geodesic_reconstruct_dilate(out, filled, CONNEXITY);
  ret |= freia_aipo_sub(out, filled, out);

  ret |= freia_common_tx_image(out, &output);

  freia_common_destruct_data(in);
  freia_common_destruct_data(filled);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
