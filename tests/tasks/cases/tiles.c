/* Loops with two limits, of which the nearer ends them. */
#include "tests/tasks/support.h"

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
  return 0;
}
