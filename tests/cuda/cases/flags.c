/* A GPU raises no floating-point flag, so a program that reads them keeps its reals on the cores.
 */
#include "tests/tasks/support.h"

#include <fenv.h>

/* says: the program reads floating-point flags */
#pragma weft tasks
static void step(int n) {
  for (int i = 0; i < n; i++) /* cores */
    floats[0][i] = 1 / (float)ints[0][i];
  for (int i = 0; i < SIZE; i++) /* kernel */
    ints[1][i] += ints[2][i];
}

int main(void) {
  refill();
  ints[0][SIZE - 1] = 0;
  feclearexcept(FE_ALL_EXCEPT);
  step(SIZE);
  PRINT(fetestexcept(FE_DIVBYZERO));
  show_data("step");
}
