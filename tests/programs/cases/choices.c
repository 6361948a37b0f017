/* Counts, kernels, connexities, images and paths that are chosen at run time.
 * library operations: 0 */
#include "tests/programs/support.h"

typedef freia_status morphology(freia_data2d *, const freia_data2d *, const int32_t *);

static const int32_t row[9] = {0, 0, 0, 1, 1, 1, 0, 0, 0};

static void count_and_connexity(freia_data2d *out, freia_data2d *in, int n) {
  freia_cipo_erode(out, in, 4 + 2 * (n % 3), n);
}

static void kernel_by_condition(freia_data2d *out, freia_data2d *in, int n) {
  freia_aipo_dilate_8c(out, in, n & 1 ? row : freia_morpho_kernel_4c);
}

/* says: in 1 stage */
static void kernel_by_branch(freia_data2d *out, freia_data2d *in, int n) {
  const int32_t *kernel = row;
  freia_aipo_not(out, in);
  if (n == 1)
    kernel = freia_morpho_kernel_4c;
  else if (n == 2)
    kernel = freia_morpho_kernel_8c;
  freia_aipo_dilate_8c(out, out, kernel);
}

static void kernel_from_a_table(freia_data2d *out, freia_data2d *in, int n) {
  static const int32_t kernels[2][9] = {{1, 0, 0, 0, 1}, {0, 0, 1, 0, 1, 0, 1}};
  freia_aipo_dilate_8c(out, in, kernels[n & 1]);
}

static void kernel_from_a_table_of_pointers(freia_data2d *out, freia_data2d *in, int n) {
  static const int32_t *const kernels[] = {row, freia_morpho_kernel_4c, freia_morpho_kernel_6c};
  freia_aipo_dilate_8c(out, in, kernels[n % 3]);
}

static void image_by_condition(freia_data2d *out, freia_data2d *in, int n) {
  freia_aipo_not(out, out);
  freia_aipo_add_const(n & 1 ? out : in, n & 2 ? out : in, 3);
}

static void first_step_from_the_input(freia_data2d *out, freia_data2d *in, int n) {
  for (int step = 0; step < n; step++)
    freia_aipo_add_const(out, step ? out : in, 3);
}

static void operator_by_condition(freia_data2d *out, freia_data2d *in, int n) {
  (n & 1 ? freia_aipo_erode_8c : freia_aipo_dilate_8c)(out, in, row);
}

static void operator_from_a_table(freia_data2d *out, freia_data2d *in, int n) {
  static morphology *const operators[] = {freia_aipo_erode_8c, freia_aipo_dilate_8c};
  operators[0](out, in, row);
  operators[n & 1](out, out, row);
}

static void by_switch(freia_data2d *out, freia_data2d *in, int n) {
  switch (n) {
  case 1:
    freia_aipo_not(out, in);
    /* fall through */
  default:
    freia_aipo_add_const(out, out, 3);
    break;
  case 2 ... 3:
    break;
  case 0:
    freia_aipo_not(out, out);
  }
}

static void by_short_circuit(freia_data2d *out, freia_data2d *in, int n) {
  (void)((n > 2 && freia_aipo_not(out, in) == FREIA_OK) || freia_aipo_add_const(out, out, 3));
}

static void swapped_in_a_loop(freia_data2d *out, freia_data2d *in, int n) {
  for (int step = 0; step < n; step++) {
    freia_aipo_add_const(out, in, 3);
    freia_data2d *swapped = out;
    out = in;
    in = swapped;
  }
  SHOW(out);
}

static void swapped_on_one_path(freia_data2d *out, freia_data2d *in, int n) {
  freia_aipo_not(out, in);
  if (n & 1) {
    freia_data2d *swapped = out;
    out = in;
    in = swapped;
  }
  freia_aipo_add_const(out, in, 3);
  SHOW(out);
}

static void over_an_array_of_images(freia_data2d *out, freia_data2d *in, int n) {
  freia_data2d *images[] = {out, in, picture(9)};
  for (int index = 0; index < n % 4; index++)
    freia_aipo_add_const(images[index], images[(index + 1) % 3], 3);
  SHOW(images[2]);
}

int main(void) {
  void (*const scenarios[])(freia_data2d *, freia_data2d *, int) = {count_and_connexity,
                                                                    kernel_by_condition,
                                                                    kernel_by_branch,
                                                                    kernel_from_a_table,
                                                                    kernel_from_a_table_of_pointers,
                                                                    image_by_condition,
                                                                    first_step_from_the_input,
                                                                    operator_by_condition,
                                                                    operator_from_a_table,
                                                                    by_switch,
                                                                    by_short_circuit,
                                                                    swapped_in_a_loop,
                                                                    swapped_on_one_path,
                                                                    over_an_array_of_images};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (int n = 0; n < 6; n++) {
      freia_data2d *out = picture(1), *in = picture(2);
      scenarios[index](out, in, n);
      printf("%zu, %d: %08x %08x\n", index, n, checksum(out), checksum(in));
    }
  return 0;
}
