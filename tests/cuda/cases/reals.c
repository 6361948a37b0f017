/* Where a GPU's arithmetic differs from the host's, the kernel gives the host's bits. */
#include "tests/tasks/support.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

enum { KINDS = 20, PAIRS = KINDS * KINDS };

static float left[PAIRS], right[PAIRS], singles[12][PAIRS];
static double doubles[4][PAIRS];
static long wholes[8][PAIRS];

/* No pair has two NaNs, since which of them goes on is the compiler's choice. */
static void make_pairs(void) {
  const float values[KINDS] = {0,        -0.0F,     1,    -1,      0.5F,   2.5F,      -3.5F,
                               1e-40F,   FLT_MIN,   3e9F, -3e9F,   1e19F,  FLT_MAX,   300.7F,
                               INFINITY, -INFINITY, 0.1F, 70000.F, -0.49F, nanf("77")};
  for (int i = 0; i < PAIRS; i++) {
    left[i] = values[i / KINDS];
    right[i] = i == PAIRS - 1 ? 7 : values[i % KINDS];
  }
}

#pragma weft tasks
static void arithmetic(void) {
  for (int i = 0; i < PAIRS; i++) { /* kernel */
    singles[0][i] = left[i] + right[i];
    singles[1][i] = left[i] - right[i];
    singles[2][i] = left[i] * right[i];
    singles[3][i] = left[i] / right[i];
    singles[4][i] = left[i] * 1.0000001F + 0.3F;
    singles[5][i] = -left[i];
    singles[6][i] = copysignf(fabsf(left[i]), right[i]);
    singles[7][i] = (float)(left[i] * 0.1);
    doubles[0][i] = (double)left[i] * right[i];
    doubles[1][i] = left[i];
  }
}

#pragma weft tasks
static void roundings(void) {
  for (int i = 0; i < PAIRS; i++) { /* kernel */
    singles[8][i] = floorf(right[i]);
    singles[9][i] = roundf(right[i]);
    singles[10][i] = rintf(right[i]);
    doubles[2][i] = ceil((double)right[i]);
    wholes[0][i] = isnan(right[i]) + 2 * !!isinf(right[i]) + 4 * !!signbit(right[i]);
    wholes[1][i] = (left[i] < right[i]) + 2 * (left[i] != right[i]) + 4 * !left[i];
  }
}

/* Out of range these are undefined, but programs lean on what the host does. */
#pragma weft tasks
static void conversions(void) {
  for (int i = 0; i < PAIRS; i++) { /* kernel */
    wholes[2][i] = (int)right[i];
    wholes[3][i] = (uint8_t)right[i];
    wholes[4][i] = (int16_t)right[i];
    wholes[5][i] = (unsigned)right[i];
    wholes[6][i] = (long)right[i];
    wholes[7][i] = lrintf(right[i]);
  }
}

#pragma weft tasks
static void extremes(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* kernel */
    out[i] = i % 2 ? fminf(in[i], 1) : fmaxf(1, in[i]);
}

/* In C, sqrt() of a float is a double. */
#pragma weft tasks
static void roots(const float *in, int n) {
  for (int i = 0; i < n; i++) { /* kernel */
    singles[11][i] = sqrtf(in[i]);
    doubles[3][i] = sqrt(in[i]) * 3; // NOLINT(performance-type-promotion-in-math-fn)
  }
}

/* says: a GPU's 'expf' need not give libm's bits */
#pragma weft tasks
static void inexact(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* cores */
    out[i] = expf(in[i]);
}

#pragma weft tasks
static void inexact_by_consent(float *out, const float *in, int n) {
#pragma weft task on(gpu)
  for (int i = 0; i < n; i++) /* kernel */
    out[i] = expf(in[i]);
}

/* says: it says on(cpu) */
#pragma weft tasks
static void kept_home(float *out, const float *in, int n) {
#pragma weft task on(cpu)
  for (int i = 0; i < n; i++) /* cores */
    out[i] = in[i] + 1;
}

/* says: reordering floating-point arithmetic changes its bits */
#pragma weft tasks
static float sum(const float *in, int n) {
  float total = 0;
  for (int i = 0; i < n; i++) /* serial */
    total += in[i];
  return total;
}

/* on cores: the rounding mode */
#pragma weft tasks
static void thirds(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* kernel */
    out[i] = in[i] / 3;
}

int main(void) {
  make_pairs();
  arithmetic();
  roundings();
  conversions();
  for (int n = 3; n <= KINDS; n += KINDS - 3) {
    errno = 0;
    roots(right, n);
    PRINT(errno);
  }
  for (int row = 0; row < COUNT(singles); row++)
    SHOW(singles[row]);
  for (int row = 0; row < COUNT(wholes); row++)
    SHOW(wholes[row]);
  SHOW(doubles);
  const float nans[] = {__builtin_nansf("1"), __builtin_nansf("2"), NAN, NAN};
  TRY(extremes(floats[0], nans, COUNT(nans)));
  TRY(inexact(floats[0], floats[1], SIZE));
  TRY(inexact_by_consent(floats[0], floats[1], SIZE));
  TRY(kept_home(floats[0], floats[1], SIZE));
  TRY_VALUE(sum(floats[0], SIZE));
  TRY(thirds(floats[0], floats[1], SIZE));
  refill();
  fesetround(FE_UPWARD);
  thirds(floats[0], floats[1], SIZE);
  SHOW(floats);
}
