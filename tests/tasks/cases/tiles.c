/* Loops with two limits, of which the nearer ends them. */
#include "tests/tasks/support.h"

#include <limits.h>

#pragma weft tasks
static void transpose(float *out, const float *in, int w, int h) {
  for (int top = 0; top < h; top += 8) /* split */
    for (int left = 0; left < w; left += 8)
      for (int y = top; y < top + 8 && y < h; y++)
        for (int x = left; x < left + 8 && x < w; x++)
          out[x * h + y] = in[y * w + x];
}

/* may fall back: iterations may overlap at these sizes */
#pragma weft tasks
static void into_short_rows(int *out, int w, int h, int pitch) {
  for (int top = 0; top < h; top += 8) /* split */
    for (int y = top; y < h && y < top + 8; y++)
      for (int x = 0; x < w; x++)
        out[x * pitch + y] = x - y;
}

#pragma weft tasks
static void overlapping_tiles(int *out, int w, int h) {
  for (int top = 0; top < h; top += 8) /* serial */
    for (int y = top; y < top + 9 && y < h; y++)
      for (int x = 0; x < w; x++)
        out[x * h + y] = top;
}

#pragma weft tasks
static int shorter(int *out, int w, int h) {
  int i;
  for (i = 0; i < w && i <= h; i++) /* split */
    out[i] = i;
  return i;
}

#pragma weft tasks
static void other_limits(int *out, int w, int h) {
  for (int i = 0; i < w && 2 * i < h; i++) /* serial */
    out[i] += 1;
  for (int i = 0; i < w || i < h; i++) /* serial */
    out[i] *= 3;
  for (int i = 0; i < w && i != h - 2; i++) /* serial */
    out[i] += 5;
}

/* The distance between a loop's ends need not fit a long.
 * falls back: a loop's variable wraps, or misses its end */
#pragma weft tasks
static void up_to(int *out, long first, long n, long last) {
  for (long i = first; i < n && i <= last; i++) /* split */
    out[i - first] += 1;
}

/* falls back: a loop's variable wraps, or misses its end */
#pragma weft tasks
static long between(long first, long last, long step) {
  long count = 0;
  for (long i = first; i <= last; i += step) /* split */
    count += 1 + (i & 1);
  return count;
}

/* Nor need the bound that a condition puts on an index, here `reach + n`.
 * falls back: overlap */
#pragma weft tasks
static void within_reach(int *out, const int *in, long n, long reach) {
  for (long i = 0; i < 2 * n; i++) /* split */
    if (i - n <= reach)
      out[i] = 3 * in[i] + 1;
}

/* falls back: a loop's variable wraps, or misses its end */
#pragma weft tasks
static void nearly_unlimited(int *out, const int *in, const uint8_t *margins, long last) {
  for (long y = 0; y < 40; y++) { /* split */
    const long limit = last - 1 + (margins[y] & 1);
    for (long x = -5; x <= limit; x++) {
      if (x >= 45)
        break;
      out[50 * y + x + 5] = 3 * in[50 * y + x + 5] + 1;
    }
  }
}

static void trial(int w, int h) {
  TRY(transpose(floats[0], floats[1], w, h));
  TRY(into_short_rows(ints[0], w, h, h));
  TRY(into_short_rows(ints[0], w, h, h ? h - 1 : 0));
  TRY(overlapping_tiles(ints[0], w, h));
  TRY_VALUE(shorter(ints[0], w, h));
  TRY(other_limits(ints[0], w, h));
}

int main(void) {
  for_each_size(trial);
  TRY(up_to(ints[0], -5, 500, 400));
  TRY(up_to(ints[0], -5, 500, LONG_MAX));
  TRY(within_reach(ints[0], ints[1], 500, LONG_MAX));
  TRY(within_reach(ints[0] + 1, ints[0], 500, LONG_MAX));
  TRY(nearly_unlimited(ints[0], ints[1], bytes[0], 30));
  TRY(nearly_unlimited(ints[0] + 60, ints[0], bytes[0], LONG_MAX));
  PRINT(between(-5, 500, 3));
  PRINT(between(LONG_MAX, LONG_MIN, 1));
  PRINT(between(-5, 500, LONG_MAX));
  return 0;
}
