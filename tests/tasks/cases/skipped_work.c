/* Neither a part, a merge nor the guard may do what the source would have skipped. */
#include "tests/tasks/support.h"

#include <fenv.h>
#include <math.h>

/* A part would divide at its own first best. */
#pragma weft tasks
static int division_with_best(int *a, const int *divisors, int n) {
  int best = -1, quotient = 0;
  for (int i = 0; i < n; i++) /* split */
    a[i] = n - i;
  for (int i = 0; i < n; i++) /* serial */
    if (a[i] > best) {
      best = a[i];
      quotient = 1000 / divisors[i];
    }
  return quotient;
}

#pragma weft tasks
static float best_of_none(const float *a, const int *wanted, float best, int n) {
  for (int i = 0; i < n; i++) /* split */
    if (wanted[i] < 0 && a[i] > best)
      best = a[i];
  return best;
}

#pragma weft tasks
static int guarded_totals(const float *a, int n) {
  int sum = 0, count = 0;
  for (int i = 0; i < n; i++) { /* split */
    const float value = a[i];
    if (value == value && value > -99 && value < 99)
      sum += (int)value;
  }
  for (int i = 0; i < n; i++) { /* split */
    if (a[i] != a[i])
      continue;
    count += a[i] > 1;
  }
  return sum + count;
}

/* may fall back: wraps */
#pragma weft tasks
static void wrapping_taps(int *out, const int *in, unsigned first, int n) {
  for (int i = 0; i < n; i++) { /* split */
    int sum = 0;
    for (unsigned tap = first; tap < first + 4; tap++)
      sum += in[i];
    out[i] = sum;
  }
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static void empty_rows(int **rows, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      rows[y][x] = x;
}

/* may fall back: for any reason */
#pragma weft tasks
static void cleared_bound(int *out, int *same, const int *count, const int *value) {
  *same = 0;
  for (int i = 0; i < *count; i++)
    out[i] = *value;
}

static void with_flags(void) {
  for (int i = 0; i < SIZE; i++)
    floats[0][i] = i % 7 ? 2 : i % 2 ? NAN : 1e20F;
  feclearexcept(FE_ALL_EXCEPT);
  const float best = best_of_none(floats[0], ints[0], NAN, SIZE);
  const int total = guarded_totals(floats[0], SIZE);
  PRINT(fetestexcept(FE_ALL_EXCEPT));
  PRINT(best != best ? total : 0);
}

int main(void) {
  static const int divisors[SIZE] = {3};
  TRY_VALUE(division_with_best(ints[0], divisors, SIZE));
  with_flags();
  TRY(wrapping_taps(ints[0], ints[1], 3, SIZE));
  TRY(wrapping_taps(ints[0], ints[1], -2U, SIZE));
  int *rows[] = {ints[0], ints[1]}, count = 5, other;
  TRY(empty_rows(rows, 100, 2));
  TRY(empty_rows(NULL, 0, 100));
  TRY(cleared_bound(ints[0], &other, &count, ints[1]));
  TRY(cleared_bound(ints[0], &count, &count, NULL));
}
