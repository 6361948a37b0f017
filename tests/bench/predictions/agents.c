/* Filters whose branches meet again. The image's size follows the count of runs. */
#include "runs.h"

#include <freia.h>

static freia_data2d *in, *out, *left, *right;

static void filter(freia_data2d *result, const freia_data2d *image, freia_data2d *one,
                   freia_data2d *other) {
  static const int32_t weights[] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
  freia_aipo_convolution(one, image, weights, 3, 3);
  freia_cipo_open(other, one, 8, 3);
  freia_cipo_close(result, one, 8, 2);
  freia_aipo_absdiff(other, other, result);
  freia_aipo_convolution(result, other, weights, 3, 3);
  freia_cipo_gradient(other, result, 6, 2);
  freia_aipo_sup(result, other, one);
}

static uint64_t run(void) {
  filter(out, in, left, right);
  return (uint64_t)freia_common_get(out, 5, 5);
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  const int width = (int)strtol(argv[2], NULL, 10), height = (int)strtol(argv[3], NULL, 10);
  freia_data2d **images[] = {&in, &out, &left, &right};
  for (size_t index = 0; index < sizeof images / sizeof *images; index++)
    *images[index] = freia_common_create_data(16, width, height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      freia_common_set(in, x, y, (x * 7 + y * y) % 251);
  return time_runs(argv[1], run);
}
