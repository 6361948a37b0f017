/* Loops that other parallelisers refuse, and two that they split wrongly. */
#include "tests/tasks/support.h"

struct settings {
  int is_enabled, count;
  float threshold;
};

#pragma weft tasks
static void local_in_loop(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) { /* split */
    float square = in[i] * in[i];
    out[i] = square + square * in[i];
  }
}

#pragma weft tasks
static void local_array_in_loop(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) { /* split */
    float window[3];
    for (int k = 0; k < 3; k++)
      window[k] = in[i + k];
    out[i] = window[0] - window[2] * window[1];
  }
}

#pragma weft tasks
static void variable_width(float *a, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      a[y * w + x] = a[y * w + x] * 0.3F + (float)(x - y);
}

#pragma weft tasks
static void condition_through_pointer(float *out, const float *in, const struct settings *s) {
  for (int i = 0; i < s->count; i++) /* split */
    if (s->is_enabled && in[i] > s->threshold)
      out[i] = in[i];
}

#pragma weft tasks
static void remainder_in_stencil(float *out, const float *in, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[(y + 1) % h * w + x] - in[y * w + (x + w - 1) % w];
}

#pragma weft tasks
static void warp(uint8_t *out, const uint8_t *in, const float *shift, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++) {
      int u = (int)(0.9F * x + 0.3F * y + 20 * shift[y * w + x]);
      int v = (int)(1.2F * y - 0.3F * x);
      if (u < 0)
        u = 0;
      if (u > w - 1)
        u = w - 1;
      v = v < 0 ? 0 : v >= h ? h - 1 : v;
      out[y * w + x] = in[v * w + u];
    }
}

#pragma weft tasks
static void mixed_bounds(int *a, int *b, int *c, size_t n, unsigned short w, long h) {
  for (int i = 0; (size_t)i < n; i++) /* split */
    a[i] += i;
  for (unsigned y = 0; y < h; y++) /* split */
    for (short x = 0; x < (short)w; x++)
      b[(size_t)y * w + x] -= x;
  for (long i = 1; i <= (unsigned char)w; i++) /* split */
    c[i - 1] *= 3;
}

#pragma weft tasks
static void other_headers(int *a, int *b, int *c, int *d, int n) {
  for (int i = n - 1; i >= 0; i--) /* split */
    a[i] += i;
  for (int i = 1; i < n; i += 3) /* split */
    b[i] = b[i - 1] + 1;
  for (int i = 0; i != n; ++i) { /* split */
    if (c[i] % 3 == 0)
      continue;
    c[i] = -c[i];
  }
  int k = 0;
  while (k < n) { /* split */
    d[k] ^= k;
    k++;
  }
}

#pragma weft tasks
static void shift_down(float *a, int n) {
  for (int i = 0; i < n; i++) /* serial */
    a[i] = a[i + 1];
}

#pragma weft tasks
static unsigned changing_addend(const int *a, int n) {
  unsigned x = 0, y = 1;
  for (int i = 0; i < n; i++) { /* serial */
    x += y;
    y = y * 3 + (unsigned)a[i];
  }
  return x;
}

static void trial(int w, int h) {
  const int n = w * h;
  const struct settings on = {1, n, 0.25F}, off = {0, n, 0.25F};
  TRY(local_in_loop(floats[0], floats[1], n));
  TRY(local_array_in_loop(floats[0], floats[1], n));
  TRY(variable_width(floats[0], w, h));
  TRY(condition_through_pointer(floats[0], floats[1], &on));
  TRY(condition_through_pointer(floats[0], floats[1], &off));
  TRY(remainder_in_stencil(floats[0], floats[1], w, h));
  TRY(warp(bytes[0], bytes[1], floats[0], w, h));
  TRY(mixed_bounds(ints[0], ints[1], ints[2], n, w, h));
  TRY(other_headers(ints[0], ints[1], ints[2], ints[3], n));
  TRY(shift_down(floats[0], n));
  TRY_VALUE(changing_addend(ints[0], n));
}

int main(void) {
  for_each_size(trial);
}
