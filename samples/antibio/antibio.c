/* Reads an antibiogram: finds the bright pellets in a dish, and paints each with the radius of the
 * dark disc around it, where the antibiotic kept the culture from growing. */
#include <freia.h>

#define CONNEXITY 8
#define CONTRAST 30

static freia_data2d *create_like(const freia_data2d *im) {
  return freia_common_create_data(im->bpp, im->widthWa, im->heightWa);
}

/* A pellet is a bright spot that survives a small erosion, but not a larger one. */
static freia_status find_pellets(freia_data2d *pellets, const freia_data2d *in) {
  freia_status ret = FREIA_OK;
  freia_data2d *kept = create_like(in);
  freia_data2d *background = create_like(in);

  ret |= freia_cipo_dilate(kept, in, CONNEXITY, 2);
  ret |= freia_cipo_erode(kept, kept, CONNEXITY, 5);
  ret |= freia_cipo_erode(background, kept, CONNEXITY, 4);
  ret |= freia_cipo_geodesic_reconstruct_dilate(kept, in, CONNEXITY);
  ret |= freia_cipo_geodesic_reconstruct_dilate(background, in, CONNEXITY);
  ret |= freia_aipo_sub(pellets, kept, background);
  ret |= freia_aipo_threshold(pellets, pellets, CONTRAST, in->bpp == 16 ? 32767 : 255, true);
  ret |= freia_cipo_dilate(pellets, pellets, CONNEXITY, 1);

  freia_common_destruct_data(kept);
  freia_common_destruct_data(background);
  return ret;
}

static freia_status find_discs(freia_data2d *discs, const freia_data2d *pellets,
                               const freia_data2d *in) {
  freia_status ret = FREIA_OK;

  ret |= freia_aipo_threshold(discs, in, CONTRAST, in->bpp == 16 ? 32767 : 255, true);
  ret |= freia_aipo_not(discs, discs);
  ret |= freia_aipo_sup(discs, pellets, discs);
  ret |= freia_cipo_close(discs, discs, CONNEXITY, 1);
  return ret;
}

/* Counts the erosions that each pixel of the shapes lasts. */
static freia_status distance_to_edge(freia_data2d *distance, const freia_data2d *shapes) {
  freia_status ret = FREIA_OK;
  freia_data2d *remaining = create_like(shapes);
  int32_t volume = 0, previous;

  ret |= freia_aipo_inf_const(remaining, shapes, 1);
  ret |= freia_aipo_copy(distance, remaining);
  ret |= freia_aipo_global_vol(remaining, &volume);
  do {
    previous = volume;
    ret |= freia_cipo_erode(remaining, remaining, CONNEXITY, 1);
    ret |= freia_aipo_add(distance, distance, remaining);
    ret |= freia_aipo_global_vol(remaining, &volume);
  } while (volume != previous);

  freia_common_destruct_data(remaining);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *pellets = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *discs = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *outlines = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *radii = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);

  ret |= find_pellets(pellets, in);
  ret |= find_discs(discs, pellets, in);
  ret |= freia_cipo_inner_gradient(outlines, discs, CONNEXITY, 1);
  ret |= freia_aipo_sup(outlines, outlines, in);

  /* Spread the greatest distance within each pellet over all of it, and brighten it. */
  ret |= distance_to_edge(radii, discs);
  ret |= freia_aipo_inf(radii, radii, pellets);
  ret |= freia_cipo_geodesic_dilate(radii, radii, pellets, CONNEXITY, 10);
  ret |= freia_aipo_mul_const(radii, radii, 4);

  ret |= freia_common_tx_image(radii, &output);
#ifdef DEBUG
  ret |= freia_common_tx_image(outlines, &output);
#endif

  freia_common_destruct_data(in);
  freia_common_destruct_data(pellets);
  freia_common_destruct_data(discs);
  freia_common_destruct_data(outlines);
  freia_common_destruct_data(radii);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
