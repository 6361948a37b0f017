/* With no pragma and no option nothing is rewritten, but --explain says where to try.
 * without: --grain
 * says: --tasks brighten
 * never says: --tasks next_state
 * never says: rewritten as */
#include "tests/tasks/support.h"

static float image[1000000];

static void brighten(float gain) {
  for (int i = 0; i < COUNT(image); i++) /* untouched */
    image[i] = image[i] * gain + 0.5F;
}

static int next_state(int state) {
  return state * 5 % 7;
}

int main(void) {
  brighten(1.5F);
  PRINT(image[next_state(3)]);
}
