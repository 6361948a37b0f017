#include "../common/driver.h"
#include "adaptive.h"

static void set_inputs(int step) {
  draw_frame(adaptive_U.Image, ROWS, COLS, step);
}

int main(int argc, char **argv) {
  static const struct model model = {
      .initialize = adaptive_initialize,
      .set_inputs = set_inputs,
      .step = adaptive_step,
      .calls_per_step = 1,
      .inputs = BYTES_OF(adaptive_U),
      .outputs = BYTES_OF(adaptive_Y),
      .signals = BYTES_OF(adaptive_B),
      .state = BYTES_OF(adaptive_DW),
  };
  return drive(&model, argc, argv);
}
