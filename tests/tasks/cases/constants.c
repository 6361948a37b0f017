/* What a guard cannot name. A helper's constant table is made anew, as the compiler folded it.
 * flags: -frounding-math */
#include "tests/tasks/support.h"

#include <fenv.h>

static double samples[64];

static double weight(int index) {
  static const struct {
    double third;
    float parts[3];
  } table = {1.0 / 3, {0.1, -(0.7F + 0.1F), (float)16777217}};
  return table.third * table.parts[index % 3];
}

#pragma weft tasks
static void weigh(void) {
  for (int i = 0; i < COUNT(samples); i++) /* split */
    samples[i] = weight(i);
}

static int late_gain(void) {
  extern int gain;
  return gain;
}

static int early_gain(void);

#pragma weft tasks
static void amplify(void) {
  for (int i = 0; i < COUNT(samples); i++) /* untouched */
    samples[i] *= early_gain();
}

int gain = 3;

static int early_gain(void) {
  return gain;
}

int main(void) {
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD};
  for (int index = 0; index < COUNT(modes); index++) {
    fesetround(modes[index]);
    weigh();
    amplify();
    fesetround(FE_TONEAREST);
    SHOW(samples);
  }
  PRINT(late_gain());
}
