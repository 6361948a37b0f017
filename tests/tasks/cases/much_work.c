/* At the default grain, enough work is shared, and long fused loops take turns over many strips.
 * without: --grain
 * workers: some */
#include "tests/tasks/support.h"

enum { LENGTH = 1000003 };

static float input[LENGTH], squares[LENGTH], output[LENGTH];

/* says: is fused with */
#pragma weft tasks
static int any_length(float *out, float *middle, const float *in, int n) {
  float best = -1;
  int place = -1;
  for (int i = 0; i < n; i++) /* split */
    middle[i] = in[i] * in[i];
  for (int i = 0; i < n; i++) /* split */
    out[i] = middle[i] / (2 + in[i]);
  for (int i = 0; i < n; i++) /* split */
    if (out[i] > best) {
      best = out[i];
      place = i;
    }
  return place;
}

#pragma weft tasks
static void fixed_length(void) {
  for (int i = 0; i < LENGTH; i++) /* split */
    output[i] -= input[LENGTH - 1 - i];
}

int main(void) {
  fill_floats(input, LENGTH, 1);
  PRINT(any_length(output, squares, input, LENGTH));
  report_threads();
  fixed_length();
  SHOW(squares);
  SHOW(output);
}
