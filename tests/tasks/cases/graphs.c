/* Several loops together: fusion, repeated work, scratch arrays, and scalars between loops. */
#include "tests/tasks/support.h"

#include <math.h>

static float first[SIZE], second[SIZE], scratch[SIZE];

/* says: is fused with */
#pragma weft tasks
static void chain(float *out, float *middle, const float *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    middle[i] = in[i] * in[i];
  for (int i = 0; i < n; i++) /* split */
    out[i] = middle[i] + in[i];
}

#pragma weft tasks
static void reads_ahead(float *out, float *middle, const float *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    middle[i] = in[i] * in[i];
  for (int i = 0; i < n; i++) /* split */
    out[i] = middle[i + 1] - middle[n - 1 - i];
}

#pragma weft tasks
static void overwrites_input(float *out, float *in, int n) {
  for (int i = 1; i < n; i++) /* split */
    out[i] = in[i - 1] + in[i + 1];
  for (int i = 1; i < n; i++) /* split */
    in[i] = 0;
}

/* says: is computed once */
#pragma weft tasks
static void repeated(float *sum, float *product, const float *in) {
  float a[SIZE], b[SIZE];
  for (int i = 0; i < SIZE; i++) /* split */
    a[i] = in[i] * in[i] / (2 + fabsf(in[i]));
  for (int i = 0; i < SIZE; i++)
    b[i] = in[i] * in[i] / (2 + fabsf(in[i]));
  for (int i = 0; i < SIZE; i++) /* split */
    sum[i] = a[i] + a[SIZE - 1 - i];
  for (int i = 0; i < SIZE; i++) /* split */
    product[i] = b[i] * b[SIZE - 1 - i];
}

static void squares(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = in[i] * in[i];
}

/* says: is computed once */
#pragma weft tasks
static int repeated_sum(const int *in, int n) {
  int once, again;
  once = 0;
  again = 0;
  for (int i = 0; i < n; i++) /* split */
    once += in[i];
  once /= 2;
  for (int i = 0; i < n; i++)
    again += in[i];
  return once * 3 - again;
}

/* The second result must not be stored before its place has been read. */
#pragma weft tasks
static void repeated_after_a_read(float *a, float *b, float *old, const float *in, int n) {
  squares(a, in, n);
  for (int i = 0; i < n; i++) /* split */
    old[i] = b[n - 1 - i];
  squares(b, in, n);
}

/* never says: is computed once */
#pragma weft tasks
static void repeated_after_a_change(float *in) {
  for (int i = 0; i < SIZE; i++) /* split */
    first[i] = in[i] * in[i];
  in[100] = 5;
  for (int i = 0; i < SIZE; i++) /* split */
    second[i] = in[i] * in[i];
}

/* says: is renamed */
#pragma weft tasks
static void local_scratch(float *left, float *right) {
  float copy[SIZE];
  for (int i = 0; i < SIZE; i++) /* split */
    copy[i] = left[i] * 2;
  for (int i = 1; i < SIZE; i++) /* serial */
    left[i] = left[i - 1] * 0.5F + copy[SIZE - i];
  for (int i = 0; i < SIZE; i++) /* split */
    copy[i] = right[i] * 3;
  for (int i = 1; i < SIZE; i++) /* serial */
    right[i] = right[i - 1] * 0.5F + copy[SIZE - i];
}

/* The second use of the scratch array reads what the first left in its tail. */
#pragma weft tasks
static void partly_overwritten(float *left, float *right, int n) {
  for (int i = 0; i < SIZE; i++) /* split */
    scratch[i] = left[i] * 2;
  for (int i = 0; i < SIZE; i++) /* split */
    left[i] = scratch[SIZE - 1 - i];
  for (int i = 0; i < n; i++) /* split */
    scratch[i] = right[i] * 3;
  for (int i = 0; i < SIZE; i++) /* split */
    right[i] = scratch[SIZE - 1 - i];
}

#pragma weft tasks
static void normalise(float *a, int n) {
  float peak = 0.001F;
  for (int i = 0; i < n; i++) /* split */
    if (fabsf(a[i]) > peak)
      peak = fabsf(a[i]);
  const float scale = 1 / peak;
  for (int i = 0; i < n; i++) /* split */
    a[i] *= scale;
}

#pragma weft tasks
static void reduced_bound(int *out, const int *in, int n) {
  int count = 0;
  for (int i = 0; i < n; i++) /* split */
    count += in[i] > 300;
  for (int i = 0; i < count; i++) /* split */
    out[i] = count - i;
}

static void trial(int w, int h) {
  const int n = w * h;
  TRY(chain(floats[0], floats[1], floats[2], n));
  TRY(reads_ahead(floats[0], floats[1], floats[2], n));
  TRY(overwrites_input(floats[0], floats[1], n));
  TRY(partly_overwritten(floats[0], floats[1], n));
  SHOW(scratch);
  TRY(normalise(floats[0], n));
  TRY_VALUE(repeated_sum(ints[0], n));
  TRY(repeated_after_a_read(floats[0], floats[1], floats[2], floats[3], n));
  TRY(reduced_bound(ints[0], ints[1], n));
}

int main(void) {
  for_each_size(trial);
  TRY(repeated(floats[0], floats[1], floats[2]));
  TRY(repeated_after_a_change(floats[0]));
  SHOW(first);
  SHOW(second);
  TRY(local_scratch(floats[0], floats[1]));
}
