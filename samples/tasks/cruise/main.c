#include "../common/driver.h"
#include "cruise.h"

static void set_inputs(int step) {
  cruise_U.SetSpeed = 20.0 + 2.5 * (step % 5);
  cruise_U.Slope = 0.01 * (step % 7 - 3);
  cruise_U.Brake = step % 6 == 4 ? 0.3 : 0.0;
}

int main(int argc, char **argv) {
  static const struct model model = {
      .initialize = cruise_initialize,
      .set_inputs = set_inputs,
      .step = cruise_step,
      .calls_per_step = 1000,
      .inputs = BYTES_OF(cruise_U),
      .outputs = BYTES_OF(cruise_Y),
      .signals = BYTES_OF(cruise_B),
      .state = BYTES_OF(cruise_DW),
  };
  return drive(&model, argc, argv);
}
