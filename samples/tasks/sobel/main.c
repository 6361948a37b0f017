#include "../common/driver.h"
#include "sobel.h"

static void set_inputs(int step) {
  draw_frame(sobel_U.Image, ROWS, COLS, step);
  /* A parameter may be tuned between steps. */
  sobel_P.EdgeDetection_THRESH_TUNING_RTP = step % 4 == 3 ? 6.0F : 4.0F;
}

int main(int argc, char **argv) {
  static const struct model model = {
      .initialize = sobel_initialize,
      .set_inputs = set_inputs,
      .step = sobel_step,
      .calls_per_step = 1,
      .inputs = BYTES_OF(sobel_U),
      .outputs = BYTES_OF(sobel_Y),
      .signals = BYTES_OF(sobel_B),
      .state = BYTES_OF(sobel_DW),
  };
  return drive(&model, argc, argv);
}
