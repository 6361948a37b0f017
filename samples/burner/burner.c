/* Divides the picture of a gas burner into four zones, and paints each with a grey of its own. */
#include "../common/directional.h"
#include <freia.h>

enum { CONNEXITY = 8, LONGEST_GAP = 100, ZONES = 3 };

static const int32_t kernel_east[9] = {0, 0, 0, 0, 1, 1, 0, 0, 0};
static const int32_t kernel_north[9] = {0, 1, 0, 0, 1, 0, 0, 0, 0};

/* Fills the hollows that are short both ways. The white frame shuts those at the picture's edge. */
static freia_status fill_hollows(freia_data2d *out, const freia_data2d *in) {
  freia_status ret = FREIA_OK;
  freia_data2d *framed = freia_common_create_data(in->bpp, in->width, in->height);
  freia_data2d *columns = freia_common_create_data(in->bpp, in->width, in->height);

  ret |= freia_aipo_copy(framed, in);
  ret |= freia_common_draw_rect(framed, 0, 0, (int32_t)in->width - 1, (int32_t)in->height - 1, 255);
  ret |= directional_close(out, framed, kernel_east, CONNEXITY, LONGEST_GAP);
  ret |= directional_close(columns, framed, kernel_north, CONNEXITY, LONGEST_GAP);
  ret |= freia_aipo_inf(out, out, columns);

  freia_common_destruct_data(framed);
  freia_common_destruct_data(columns);
  return ret;
}

/* What lies in no zone, without its specks. */
static freia_status find_remainder(freia_data2d *out, freia_data2d *const zones[ZONES]) {
  freia_status ret = FREIA_OK;
  freia_data2d *outside = freia_common_create_data(out->bpp, out->width, out->height);

  ret |= freia_aipo_copy(outside, zones[0]);
  for (int i = 1; i < ZONES; i++)
    ret |= freia_aipo_sup(outside, outside, zones[i]);
  ret |= freia_aipo_not(outside, outside);
  ret |= freia_cipo_geodesic_reconstruct_close(out, outside, CONNEXITY, 2);

  freia_common_destruct_data(outside);
  return ret;
}

static freia_status paint_zones(freia_data2d *out, const freia_data2d *in,
                                const freia_data2d *filled) {
  static const int32_t greys[ZONES] = {40, 100, 170};
  freia_status ret = FREIA_OK;
  freia_data2d *depth = freia_common_create_data(in->bpp, in->width, in->height);
  freia_data2d *zones[ZONES];

  for (int i = 0; i < ZONES; i++)
    zones[i] = freia_common_create_data(in->bpp, in->width, in->height);

  ret |= freia_aipo_sub(depth, filled, in);
  ret |= freia_aipo_threshold(zones[0], depth, 105, in->bpp == 16 ? 32767 : 255, true);
  ret |= freia_aipo_threshold(zones[1], depth, 60, 105, true);
  ret |= freia_aipo_threshold(zones[2], filled, 100, 150, true);

  ret |= find_remainder(out, zones);
  ret |= freia_aipo_inf_const(out, out, 250);
  for (int i = 0; i < ZONES; i++) {
    ret |= freia_aipo_inf_const(zones[i], zones[i], greys[i]);
    ret |= freia_aipo_sup(out, out, zones[i]);
  }

  for (int i = 0; i < ZONES; i++)
    freia_common_destruct_data(zones[i]);
  freia_common_destruct_data(depth);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *filled = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *out = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);
  ret |= fill_hollows(filled, in);
  ret |= paint_zones(out, in, filled);
  ret |= freia_common_tx_image(out, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(filled, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(filled);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
