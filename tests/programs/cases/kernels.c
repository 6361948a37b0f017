/* Kernels, however they are built.
 * library operations: 0 */
#include "tests/programs/support.h"

#include <string.h>

struct filter {
  int side;
  int32_t weights[9];
};

static int32_t adjustable[9] = {1, 1};

static void in_initializers(freia_data2d *out, int n) {
  const int32_t designated[9] = {[8] = 1, [3] = 1, 1};
  int32_t nested[3][3] = {{0, 1}, [2] = {[1] = n}};
  static const struct filter filters[] = {{3, {1, 2, 1}}, {.weights[4] = 2, 5, .side = 3}};
  freia_aipo_dilate_8c(out, out, designated);
  freia_aipo_erode_8c(out, out, &nested[0][0]);
  freia_aipo_convolution(out, out, filters[1].weights, filters[1].side, 3);
}

static void in_ranges(freia_data2d *out, int n) {
  int32_t top[9] = {[0 ... 2] = 1, [4] = n};
  freia_aipo_dilate_8c(out, out, top);
}

static void in_literals(freia_data2d *out, int n) {
  freia_aipo_dilate_8c(out, out, (const int32_t[9]){1, 0, 0, 0, 1});
  freia_aipo_convolution(out, out, (int32_t[]){1, n, 1}, 3, 1);
}

static void in_a_loop(freia_data2d *out, int n) {
  int32_t kernel[9];
  for (int turn = 0; turn < 2; turn++) {
    for (int index = 0; index < 9; index++)
      kernel[index] = index % 3 == turn;
    freia_aipo_dilate_8c(out, out, kernel);
  }
  kernel[n] = 1;
  freia_aipo_erode_8c(out, out, kernel);
}

static void by_the_c_library(freia_data2d *out, int n) {
  int32_t kernel[9];
  memset(kernel, 0, sizeof kernel);
  kernel[4] = kernel[n] = 1;
  freia_aipo_dilate_8c(out, out, kernel);
  memcpy(kernel, freia_morpho_kernel_4c, sizeof kernel);
  freia_aipo_erode_8c(out, out, kernel);
}

static void adjust(int32_t *kernel, int index) {
  kernel[index] = !kernel[index];
}

static void changed_between_calls(freia_data2d *out, int n) {
  freia_aipo_dilate_8c(out, out, adjustable);
  adjust(adjustable, 5);
  freia_aipo_erode_8c(out, out, adjustable);
  adjust(adjustable, n);
}

static void weights_changed_just_before(freia_data2d *out, int n) {
  static int32_t weights[3] = {1, 1, 1};
  weights[1] = 5 + n;
  freia_aipo_convolution(out, out, weights, 3, 1);
}

static void weight_from_a_bit_field(freia_data2d *out, int n) {
  struct {
    unsigned centre : 3;
  } packed = {6};
  packed.centre += n + 1;
  freia_aipo_convolution(out, out, (int32_t[]){1, (int32_t)packed.centre, 1}, 3, 1);
}

static void of_a_size_given(freia_data2d *out, int n) {
  int32_t weights[25];
  const int side = 2 * n + 1;
  for (int index = 0; index < side * side; index++)
    weights[index] = index + 1;
  freia_aipo_convolution(out, out, weights, side, side);
}

static void of_a_size_given_and_written_out(freia_data2d *out, int n) {
  static const int32_t weights[] = {1, 2, 3, 2, 1};
  freia_aipo_convolution(out, out, weights, 2 * n + 1, 1);
}

static void from_a_measure(freia_data2d *out, int n) {
  struct filter filter = {3, {n, 1, 1}}, copy;
  freia_aipo_global_min(out, &filter.weights[4]);
  copy = filter;
  filter.weights[4] = 0;
  freia_aipo_convolution(out, out, copy.weights, 3, copy.side);
}

int main(void) {
  void (*const scenarios[])(freia_data2d *, int) = {in_initializers,
                                                    in_ranges,
                                                    in_literals,
                                                    in_a_loop,
                                                    by_the_c_library,
                                                    of_a_size_given,
                                                    changed_between_calls,
                                                    of_a_size_given_and_written_out,
                                                    from_a_measure,
                                                    weights_changed_just_before,
                                                    weight_from_a_bit_field};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (int n = 0; n < 3; n++) {
      freia_data2d *out = picture(1);
      scenarios[index](out, n);
      printf("%zu, %d: %08x\n", index, n, checksum(out));
    }
  return 0;
}
