/* A granulometry: sieves a frame through ever larger openings. Prints the volume that each one
 * takes away, and writes what is left after the last. */
#include <freia.h>
#include <stdio.h>

#define CONNEXITY 8
#define SIEVES 10

int main(void) {
  freia_dataio input, output;
  freia_status ret = FREIA_OK;
  int32_t volumes[SIEVES + 1] = {0};

  if (freia_common_open_input(&input, 0) != FREIA_OK)
    return 1;
  ret |= freia_common_open_output(&output, 0, input.framewidth, input.frameheight, 8);

  freia_data2d *in = freia_common_create_data(8, input.framewidth, input.frameheight);
  freia_data2d *opened = freia_common_create_data(8, input.framewidth, input.frameheight);

  ret |= freia_common_rx_image(in, &input);
  ret |= freia_aipo_global_vol(in, &volumes[0]);
  for (uint32_t size = 1; size <= SIEVES; size++) {
    ret |= freia_cipo_open(opened, in, CONNEXITY, size);
    ret |= freia_aipo_global_vol(opened, &volumes[size]);
  }
  ret |= freia_common_tx_image(opened, &output);

  for (int size = 1; size <= SIEVES; size++)
    printf("volume %d\n", volumes[size - 1] - volumes[size]);

  freia_common_destruct_data(in);
  freia_common_destruct_data(opened);
  freia_common_close_input(&input);
  freia_common_close_output(&output);
  return ret != FREIA_OK;
}
