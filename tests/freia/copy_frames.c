/* copy_frames [BPP]: copies input channel 0 to output channel 0, at the depth BPP if one is given.
 * The exit status is the negated status of the first call that failed, the input's end aside. */
#include <freia.h>
#include <stdlib.h>

static freia_status copy_all(freia_dataio *input, freia_dataio *output) {
  freia_data2d *image =
      freia_common_create_data(input->framebpp, input->framewidth, input->frameheight);
  freia_status status = FREIA_OK;
  while (status == FREIA_OK && freia_common_rx_image(image, input) == FREIA_OK)
    status = freia_common_tx_image(image, output);
  return status | freia_common_destruct_data(image);
}

int main(int argc, char **argv) {
  freia_dataio input, output;
  freia_status status = freia_common_open_input(&input, 0);
  if (status != FREIA_OK)
    return -status;
  const uint32_t bpp = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : input.framebpp;
  status = freia_common_open_output(&output, 0, input.framewidth, input.frameheight, bpp);
  if (status == FREIA_OK) {
    status = copy_all(&input, &output);
    status |= freia_common_close_output(&output);
  }
  return -(status | freia_common_close_input(&input));
}
