/* The ways to walk over an image, and scalars that each iteration has to itself. */
#include "tests/tasks/support.h"

struct image {
  float *pixels;
  int width, height, stride;
};

#pragma weft tasks
static void strided(float *out, const float *in, int w, int h, int stride) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      out[y * stride + x] = in[y * stride + x] + in[(y + 1) * stride + x + 1];
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static void described(const struct image *out, const struct image *in) {
  for (int y = 0; y < out->height; y++) /* split */
    for (int x = 0; x < out->width; x++)
      out->pixels[y * out->stride + x] = 1 - in->pixels[y * in->stride + x];
}

#pragma weft tasks
static void row_pointer(float *p, int w, int h, int stride) {
  for (int y = 0; y < h; y++) { /* split */
    float *row = p + y * stride;
    for (int x = 1; x < w; x++)
      row[x] += row[x - 1];
  }
}

#pragma weft tasks
static void advancing_row(float *row, int w, int h, int stride) {
  for (int y = 0; y < h; y++, row += stride) /* split */
    for (int x = 0; x < w; x++)
      row[x] *= (float)y;
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static void table_of_rows(float **out, float **in, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      out[y][x] = in[y][x] * in[h - 1 - y][x];
}

#pragma weft tasks
static long post_increment(float *out, const float *in, int n) {
  float *p = out;
  for (int i = 0; i < n; i++) /* split */
    *p++ = *in++ * 3;
  return p - out;
}

#pragma weft tasks
static void counted_down(uint8_t *out, const uint8_t *in, int n) {
  while (n--) /* split */
    *out++ = (uint8_t)(255 - *in++);
}

#pragma weft tasks
static void up_to_an_end(int *begin, const int *end) {
  for (int *p = begin; p < end; p++) /* split */
    *p = *p * 2 + 1;
}

#pragma weft tasks
static int running_index(int *out, const int *in, int w, int h) {
  int k = 2;
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      out[k++] = in[x * h + y];
  return k;
}

#pragma weft tasks
static int compact(int *out, const int *in, int n) {
  int k = 0;
  for (int i = 0; i < n; i++) /* serial */
    if (in[i] & 1)
      out[k++] = in[i];
  return k;
}

#pragma weft tasks
static void last_values(int *out, int *last, const int *in, int w, int h) {
  int x = -1, y, t = -2;
  for (y = 0; y < h; y++) /* split */
    for (x = 0; x < w; x++) {
      t = in[y * w + x] + y;
      out[y * w + x] = t * t;
    }
  last[0] = x;
  last[1] = y;
  last[2] = t;
}

#pragma weft tasks
static void held_value(int *out, const int *in, int n) {
  int t = 0;
  for (int i = 0; i < n; i++) { /* serial */
    if (in[i] > 990)
      t = in[i];
    out[i] = t;
  }
}

static void trial(int w, int h) {
  const int n = w * h, stride = w + 3;
  const struct image out = {floats[0], w, h, stride}, in = {floats[1], w, h, w};
  float *out_rows[64], *in_rows[64];
  for (int y = 0; y < h; y++) {
    out_rows[y] = floats[0] + y * stride;
    in_rows[y] = floats[1] + y * w;
  }
  TRY(strided(floats[0], floats[1], w, h, stride));
  TRY(described(&out, &in));
  TRY(row_pointer(floats[0], w, h, stride));
  TRY(advancing_row(floats[0], w, h, stride));
  TRY(table_of_rows(out_rows, in_rows, w, h));
  TRY_VALUE(post_increment(floats[0], floats[1], n));
  TRY(counted_down(bytes[0], bytes[1], n));
  TRY(up_to_an_end(ints[0], ints[0] + n));
  TRY_VALUE(running_index(ints[0], ints[1], w, h));
  TRY_VALUE(compact(ints[0], ints[1], n));
  TRY(last_values(ints[0], ints[1], ints[2], w, h));
  TRY(held_value(ints[0], ints[1], n));
}

int main(void) {
  for_each_size(trial);
}
