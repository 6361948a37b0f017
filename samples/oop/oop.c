/* Warns that a passenger is out of position: marks what moves in a video. Each frame after the
 * second gives one mask, which belongs to the frame before it. */
#include <freia.h>

#define CONNEXITY 8
#define LEAST_MOTION 15

/* Comparing edges, not pixels, ignores changes of lighting. The opening removes noise. */
static freia_status edge_change(freia_data2d *change, const freia_data2d *before,
                                const freia_data2d *after) {
  freia_status ret = FREIA_OK;
  freia_data2d *edges = freia_common_create_data(after->bpp, after->widthWa, after->heightWa);

  ret |= freia_cipo_gradient(change, before, CONNEXITY, 1);
  ret |= freia_cipo_gradient(edges, after, CONNEXITY, 1);
  ret |= freia_aipo_absdiff(change, change, edges);
  ret |= freia_cipo_open(change, change, CONNEXITY, 1);

  freia_common_destruct_data(edges);
  return ret;
}

static freia_status detect_motion(freia_data2d *mask, const freia_data2d *previous,
                                  const freia_data2d *current, const freia_data2d *next) {
  freia_status ret = FREIA_OK;
  freia_data2d *arriving = freia_common_create_data(mask->bpp, mask->widthWa, mask->heightWa);
  freia_data2d *leaving = freia_common_create_data(mask->bpp, mask->widthWa, mask->heightWa);

  ret |= edge_change(arriving, previous, current);
  ret |= edge_change(leaving, current, next);
  ret |= freia_aipo_inf(mask, arriving, leaving);
  ret |= freia_aipo_threshold(mask, mask, LEAST_MOTION, mask->bpp == 16 ? 32767 : 255, true);

  freia_common_destruct_data(arriving);
  freia_common_destruct_data(leaving);
  return ret;
}

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *previous = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *current = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *next = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *mask = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *overlay = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(previous, &input);
  ret |= freia_common_rx_image(current, &input);
  while (freia_common_rx_image(next, &input) == FREIA_OK) {
    ret |= detect_motion(mask, previous, current, next);
    ret |= freia_aipo_sup(overlay, current, mask);

    ret |= freia_common_tx_image(mask, &output);
#ifdef DEBUG
    ret |= freia_common_tx_image(overlay, &output);
#endif

    freia_data2d *oldest = previous;
    previous = current;
    current = next;
    next = oldest;
  }

  freia_common_destruct_data(previous);
  freia_common_destruct_data(current);
  freia_common_destruct_data(next);
  freia_common_destruct_data(mask);
  freia_common_destruct_data(overlay);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
