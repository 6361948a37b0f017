/* Workers take the caller's rounding mode and thread-local data; errno and the flags come back.
 * flags: -frounding-math */
#include "tests/tasks/support.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>

static _Thread_local float gain = 1;
static _Thread_local long total;

#pragma weft tasks
static void divide(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = a[i] / b[i];
}

#pragma weft tasks
static void rounds_upwards(float *out, const float *a, int n) {
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++) /* split */
    out[i] = a[i] / 3 + 0.125F;
  fesetround(FE_TONEAREST);
}

#pragma weft tasks
static void amplify(float *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    a[i] *= gain;
}

#pragma weft tasks
static void count_on_this_thread(const int *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    total += a[i];
}

#pragma weft tasks
static int logarithms(float *out, const float *a, int n) {
  errno = EINTR;
  for (int i = 0; i < n; i++) /* split */
    out[i] = logf(a[i]);
  return errno;
}

#pragma weft tasks
static int flags_of_division(float *out, const float *a, int n) {
  feclearexcept(FE_ALL_EXCEPT);
  for (int i = 0; i < n; i++) /* split */
    out[i] = 1 / a[i];
  return fetestexcept(FE_ALL_EXCEPT);
}

/* All ones but for two places; a zero is a range error and a negative number a domain error. */
static void errors(float early, float late) {
  for (int i = 0; i < SIZE; i++)
    floats[1][i] = 1;
  floats[1][10] = early;
  floats[1][SIZE - 10] = late;
  PRINT(logarithms(floats[0], floats[1], SIZE));
  PRINT(flags_of_division(floats[2], floats[1], SIZE));
  SHOW(floats);
}

int main(void) {
  static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (int index = 0; index < COUNT(modes); index++) {
    fesetround(modes[index]);
    TRY(divide(floats[0], floats[1], floats[2], SIZE));
    gain = 1.5F + index;
    TRY(amplify(floats[0], SIZE));
    TRY(count_on_this_thread(ints[0], SIZE));
    PRINT(total);
  }
  TRY(rounds_upwards(floats[0], floats[1], SIZE));
  errors(1, 0);
  errors(1, 1);
  errors(0, -1);
  errors(-1, 0);
  errors(3, 1);
  errors(1, 1e-44F);
}
