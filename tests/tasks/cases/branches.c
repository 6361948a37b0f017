/* Branches in an inner loop are computed both ways. The arm that is not taken must raise no flag,
 * and touch no memory that may be absent. */
#include "tests/tasks/support.h"

#include <fenv.h>
#include <math.h>
#include <sys/mman.h>

#define TRY_FLAGS(call)                                                                            \
  (feclearexcept(FE_ALL_EXCEPT), (call), PRINT(fetestexcept(FE_ALL_EXCEPT)), show_data(#call))

static float image[64][64];
static uint8_t peaks[64][64], seen[64][64];

#pragma weft tasks
static void guarded_division(float *out, const float *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    if (a[i] != 0)
      out[i] = 4 / a[i];
    else
      out[i] = -1;
}

#pragma weft tasks
static void guarded_comparison(int *out, const float *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = a[i] == a[i] && a[i] > 1;
}

static uint8_t saturated(float value) {
  if (value != value)
    return 0;
  if (value >= 256)
    return 255;
  return value < 0 ? 0 : (uint8_t)value;
}

#pragma weft tasks
static void early_returns(uint8_t *out, const float *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = saturated(a[i]);
}

#pragma weft tasks
static float skipping(float *out, const int *wanted, const float *a, int n) {
  float last = 0;
  for (int i = 0; i < n; i++) { /* split */
    last = a[i];
    if (wanted[i] < 1000)
      continue;
    out[i] = fabsf(a[i]) * 0.1F + (float)(wanted[i] * 40000000);
  }
  return last;
}

#pragma weft tasks
static void while_wanted(float *out, const float *a, const int *wanted, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = wanted[i] ? a[i] * 2 : 0;
}

#pragma weft tasks
static void borders(void) {
  for (int y = 0; y < 64; y++) /* split */
    for (int x = 0; x < 64; x++) {
      int is_peak = 1;
      if (x > 0)
        is_peak = image[y][x] > image[y][x - 1];
      if (y != 63 && image[y][x] <= image[y + 1][x])
        is_peak = 0;
      peaks[y][x] = image[y][x] > 0 ? (uint8_t)(is_peak + seen[y][x]) : 7;
    }
}

static void with_values(float usual, float rare) {
  for (int i = 0; i < SIZE; i++)
    floats[1][i] = i % 97 ? usual : rare;
  TRY_FLAGS(guarded_division(floats[0], floats[1], SIZE));
  TRY_FLAGS(guarded_comparison(ints[0], floats[1], SIZE));
  TRY_FLAGS(early_returns(bytes[0], floats[1], SIZE));
  TRY_FLAGS(PRINT(skipping(floats[0], ints[1], floats[1], SIZE)));
}

/* Only the first page of the input is there. */
static void at_the_end_of_memory(void) {
  const int count = 4096 / sizeof(float);
  float *page = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED || mprotect(page + count, 4096, PROT_NONE))
    abort();
  fill_floats(page, count, 1);
  for (int i = 0; i < SIZE; i++)
    ints[2][i] = i < count - 3;
  TRY_FLAGS(while_wanted(floats[0], page + 3, ints[2], 2 * count - 3));
}

int main(void) {
  refill();
  with_values(2, 0);
  with_values(2, NAN);
  with_values(2, -INFINITY);
  with_values(0.5F, 1e38F);
  with_values(3, 1e-40F);
  at_the_end_of_memory();
  fill_floats(image[0], 64 * 64, 2);
  fill_bytes(seen[0], 64 * 64, 3);
  borders();
  SHOW(peaks);
}
