/* An alternating sequential filter: removes bright and dark noise, the smallest first. */
#include <freia.h>

#define CONNEXITY 8
#define LARGEST_SIZE 5

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *out = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);
  ret |= freia_aipo_copy(out, in);
  for (uint32_t size = 1; size <= LARGEST_SIZE; size++) {
    ret |= freia_cipo_open(out, out, CONNEXITY, size);
    ret |= freia_cipo_close(out, out, CONNEXITY, size);
  }
  ret |= freia_common_tx_image(out, &output);

  freia_common_destruct_data(in);
  freia_common_destruct_data(out);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
