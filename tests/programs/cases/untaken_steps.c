/* An image whose steps are not taken is not written, even with its own pixels.
 * flags: -D_DEFAULT_SOURCE
 * library operations: 0 */
#include "tests/programs/support.h"

#include <sys/mman.h>

static void in_a_branch(freia_data2d *out, freia_data2d *in, int count) {
  freia_aipo_not(out, in);
  if (count)
    freia_aipo_erode_8c(in, in, freia_morpho_kernel_8c);
}

static void in_two_loops(freia_data2d *out, freia_data2d *in, int count) {
  freia_aipo_not(out, in);
  for (int step = 0; step < count; step++)
    freia_aipo_erode_8c(in, in, freia_morpho_kernel_8c);
  for (int step = 0; step < count; step++)
    freia_aipo_dilate_8c(in, in, freia_morpho_kernel_4c);
}

static void before_a_loop(freia_data2d *out, freia_data2d *in, int count) {
  freia_aipo_not(out, in);
  if (count)
    freia_aipo_erode_8c(in, in, freia_morpho_kernel_8c);
  for (int step = 0; step < 3 + count; step++) {
    freia_aipo_add(out, out, in);
    if (step == 2 + count)
      return;
    if (count > 1)
      freia_aipo_not(in, in);
  }
}

static void before_a_measure(freia_data2d *out, freia_data2d *in, int count) {
  int32_t least;
  freia_aipo_not(out, in);
  if (count)
    freia_aipo_dilate_8c(in, in, freia_morpho_kernel_8c);
  freia_aipo_global_min(in, &least);
  freia_aipo_add_const(out, out, least);
}

/* With a count of 0 `in` is never touched, and so may be anything. */
static void after_a_loop(freia_data2d *out, freia_data2d *in, int count) {
  int step = 0;
  do {
    freia_aipo_add_const(out, out, 3);
    if (step < count)
      freia_aipo_add(in, in, out);
  } while (++step < 2 + count);
  freia_aipo_not(out, out);
  if (count)
    freia_aipo_erode_8c(in, in, freia_morpho_kernel_8c);
}

/* says: in 1 stage */
static void into_another_image(freia_data2d *out, freia_data2d *in, int count) {
  freia_aipo_not(out, in);
  freia_aipo_copy(out, in);
  if (count)
    freia_aipo_erode_8c(out, out, freia_morpho_kernel_8c);
}

int main(void) {
  void (*const scenarios[])(freia_data2d *, freia_data2d *, int) = {
      in_a_branch, in_two_loops, before_a_loop, before_a_measure, after_a_loop, into_another_image};
  void *zeros = mmap(NULL, (size_t)WIDTH * HEIGHT, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  freia_ptr rows[HEIGHT];
  freia_data2d read_only;
  freia_common_init_data(&read_only, zeros, rows, 8, WIDTH, HEIGHT);
  freia_data2d *out = picture(1);
  APART(after_a_loop)(out, out, 0);
  SHOW(out);
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++) {
    freia_data2d *in = picture(2);
    APART(scenarios[index])(out, &read_only, 0);
    SHOW(out);
    APART(scenarios[index])(out, in, 2);
    SHOW(out);
    SHOW(in);
  }
  return 0;
}
