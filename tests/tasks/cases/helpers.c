/* What inlining must keep: a helper's constants, the order of its effects, and builtins. */
#include "tests/tasks/support.h"

#include <fenv.h>
#include <math.h>

static float weight(int index) {
  static const float weights[] = {1.0F / 9, -0.1, 1.0 / 3};
  return weights[index % 3];
}

static const int *entry(int index) {
  static const int entries[] = {7, 8};
  return &entries[index & 1];
}

static int bump(int *value) {
  *value += 10;
  return 1;
}

static int bumped(int value) {
  value += bump(&value);
  return value;
}

#pragma weft tasks
static void constants(float *out, const int **places, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = weight(i);
  for (int i = 0; i < n; i++) /* serial */
    places[i] = entry(i);
}

#pragma weft tasks
static void orders(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    b[i]++;
  for (int i = 0; i < n; i++) /* untouched */
    a[i] = bumped(a[i]);
}

#pragma weft tasks
static void classes(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = isnan(in[i]) ? 0 : isinf(in[i]) ? NAN : signbit(in[i]) ? INFINITY : in[i];
}

struct record {
  int tag[4], count;
};

/* may fall back: overlap */
#pragma weft tasks
static void back_to_the_struct(int *out, struct record *record, const int *seen, int n) {
  struct record *same = (struct record *)&record->tag;
  for (int i = 0; i < n; i++) { /* split */
    if (out[i])
      same->count++;
    out[i] = *seen;
  }
}

int main(void) {
  static const int *places[SIZE];
  fesetround(FE_TOWARDZERO);
  TRY(constants(floats[0], places, SIZE));
  fesetround(FE_TONEAREST);
  PRINT(places[1] == entry(1));
  TRY(orders(ints[0], ints[1], SIZE));
  floats[1][5] = NAN;
  floats[1][6] = INFINITY;
  classes(floats[0], floats[1], SIZE);
  SHOW(floats);
  struct record record = {{0}, 0};
  TRY(back_to_the_struct(ints[0], &record, ints[1], SIZE));
  TRY(back_to_the_struct(ints[0], &record, &record.count, SIZE));
}
