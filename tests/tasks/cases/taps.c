/* Short loops over the taps of a filter are written out, and their tables are read beforehand. */
#include "tests/tasks/support.h"

struct filter {
  int offsets[5];
  float weights[5];
};

#pragma weft tasks
static void by_table(float *out, const float *in, const struct filter *filter, int n) {
  for (int i = 0; i < n; i++) { /* split */
    float sum = 0;
    for (int tap = 0; tap < 5; tap++)
      sum += in[i + filter->offsets[tap]] * filter->weights[tap];
    out[i] = sum;
  }
}

#pragma weft tasks
static void square(int *out, const int *in, const int *kernel, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int down = 0; down < 3; down++)
        for (int across = 0; across < 3; across++) {
          if (down == 1 && across == 1)
            continue;
          sum += in[(y + down) * (w + 2) + x + across] * kernel[3 * down + across];
        }
      out[y * w + x] = sum;
    }
}

/* falls back: overlap */
#pragma weft tasks
static void into_its_own_table(int *out, const int *in, const int *kernel, int n) {
  for (int i = 0; i < n; i++) { /* split */
    int sum = 0;
    for (int tap = 0; tap < 4; tap++)
      sum += in[i + tap] * kernel[tap];
    out[i] = sum % 100;
  }
}

int main(void) {
  const struct filter filter = {{0, -7, 64, 1, 0}, {0.5F, 0.25F, -1, 3, 0.1F}};
  TRY(by_table(floats[0], floats[1] + 7, &filter, 4000));
  TRY(square(ints[0], ints[1], ints[2], 67, 45));
  TRY(into_its_own_table(ints[0], ints[1], ints[2], 4000));
  TRY(into_its_own_table(ints[0], ints[1], ints[0] + 2000, 4000));
}
