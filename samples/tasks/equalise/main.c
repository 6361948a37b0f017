#include "../common/driver.h"
#include "equalise.h"

static void set_inputs(int step) {
  draw_frame(equalise_U.Image, ROWS, COLS, step);
}

int main(int argc, char **argv) {
  static const struct model model = {
      .initialize = equalise_initialize,
      .set_inputs = set_inputs,
      .step = equalise_step,
      .calls_per_step = 1,
      .inputs = BYTES_OF(equalise_U),
      .outputs = BYTES_OF(equalise_Y),
      .signals = BYTES_OF(equalise_B),
      .state = BYTES_OF(equalise_DW),
  };
  return drive(&model, argc, argv);
}
