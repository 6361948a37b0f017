/* Loops as numerical code writes them. */
#include "tests/tasks/support.h"

#include <math.h>

#pragma weft tasks
static float greatest_change(float *next, const float *now, int w, int h) {
  float change = 0;
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++) {
      next[y * w + x] = now[y * w + x] / 3;
      change = fmaxf(change, fabsf(next[y * w + x] - now[y * w + x]));
    }
  return change;
}

/* says: could take another zero */
#pragma weft tasks
static float least(float *a, int n) {
  float result = 1;
  for (int i = 0; i < n; i++) /* split */
    a[i] = a[i] > 0.99F ? NAN : a[i];
  for (int i = 0; i < n; i++) /* serial */
    result = fminf(result, a[i]);
  return result;
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static float shared_window(float *out, const float *in, int w, int h) {
  float window[3] = {0};
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++) {
      for (int tap = 0; tap < 3; tap++)
        window[tap] = in[y * w + x + tap];
      out[y * w + x] = window[x % 3] - window[1];
    }
  return window[2];
}

static void halve(uint8_t *out, const uint8_t *in, int w, int h) {
#pragma weft tasks
  for (int y = 0; y < 2 * h; y += 2) /* split */
    for (int x = 0; x < w; x += 2)
      out[y / 2 * w + (x >> 1)] = in[y / 2 * w + x];
}

static void trial(int w, int h) {
  TRY_VALUE(greatest_change(floats[0], floats[1], w, h));
  TRY_VALUE(least(floats[0], w * h));
  TRY_VALUE(shared_window(floats[0], floats[1], w, h));
  TRY(halve(bytes[0], bytes[1], w, h));
}

int main(void) {
  for_each_size(trial);
}
