/* A schedule for eight cores, with edges between them, finishes on fewer, pinned or not. Steps
 * start no threads beyond the pool.
 * options: --cores 8
 * also with: WEFT_PIN=1
 * workers: some */
#include "tests/tasks/support.h"

static float lanes[8][SIZE], pairs[4][SIZE], out[SIZE];

static void smooth(float *to, const float *a, const float *b, float weight) {
  float state = 0;
  for (int i = 0; i < SIZE; i++) { /* serial */
    state = state * weight + (a[i] - b[SIZE - 1 - i]) * (1 - weight);
    to[i] = state;
  }
}

#pragma weft tasks
static void step(const float *in) {
  smooth(lanes[0], in, out, 0.1F);
  smooth(lanes[1], in, out, 0.2F);
  smooth(lanes[2], in, out, 0.3F);
  smooth(lanes[3], in, out, 0.4F);
  smooth(lanes[4], in, out, 0.5F);
  smooth(lanes[5], in, out, 0.6F);
  smooth(lanes[6], in, out, 0.7F);
  smooth(lanes[7], in, out, 0.8F);
  smooth(pairs[0], lanes[0], lanes[7], 0.5F);
  smooth(pairs[1], lanes[1], lanes[6], 0.5F);
  smooth(pairs[2], lanes[2], lanes[5], 0.5F);
  smooth(pairs[3], lanes[3], lanes[4], 0.5F);
  smooth(lanes[0], pairs[3], pairs[1], 0.5F);
  smooth(lanes[7], pairs[2], pairs[0], 0.5F);
  for (int i = 0; i < SIZE; i++) /* split */
    out[i] = (lanes[0][i] + lanes[7][i]) / 8;
}

int main(void) {
  for (uint32_t round = 0; round < 50; round++) {
    fill_floats(floats[0], SIZE, round);
    step(floats[0]);
    SHOW(out);
  }
  SHOW(lanes);
  SHOW(pairs);
  report_threads();
}
