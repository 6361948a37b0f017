/* Work that cannot pay for a thread starts none, whether that is known early or late.
 * without: --grain
 * workers: none */
#include "tests/tasks/support.h"

static struct {
  double error, integral, output, history[8];
} controller;

/* says: this code stays serial
 * never says: rewritten as */
#pragma weft tasks
static void control(double wanted) {
  controller.error = wanted - controller.output;
  controller.integral += controller.error * 0.01;
  for (int i = 0; i < 8; i++) /* untouched */
    controller.history[i] = controller.history[i] * 0.5 + controller.error;
  controller.output = 0.3 * controller.error + controller.integral + controller.history[7] / 100;
}

/* may fall back: for any reason */
#pragma weft tasks
static void any_length(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = in[i] * 2 + 1;
}

int main(void) {
  for (int step = 0; step < 100; step++)
    control(step % 10);
  SHOW(controller);
  for (int n = 0; n < 100; n += 33)
    TRY(any_length(floats[0], floats[1], n));
  report_threads();
  static float large[2][500000];
  fill_floats(large[1], COUNT(large[1]), 1);
  any_length(large[0], large[1], COUNT(large[0]));
  SHOW(large[0]);
}
