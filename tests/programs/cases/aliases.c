/* Arguments that overlap, and arguments that only a path not taken would reject. */
#include "tests/programs/support.h"

/* falls back: overlap */
static void reads_its_input_again(freia_data2d *out, freia_data2d *in, int n) {
  freia_aipo_add_const(out, in, n);
  freia_aipo_add(out, out, in);
}

static void reads_its_input_once(freia_data2d *out, freia_data2d *in, int n) {
  freia_aipo_dilate_8c(out, in, freia_morpho_kernel_8c);
  freia_aipo_add_const(out, out, n);
}

/* falls back: overlap */
static void reads_its_input_in_each_step(freia_data2d *out, freia_data2d *in, int n) {
  for (int step = 0; step < n; step++)
    freia_aipo_add_const(out, in, 1);
}

/* falls back: overlap */
static void may_write_both(freia_data2d *first, freia_data2d *second, int n) {
  freia_aipo_add_const(first, first, 1);
  if (n)
    freia_aipo_add_const(second, second, n);
}

/* falls back: overlap */
static void may_write_both_in_a_loop(freia_data2d *first, freia_data2d *second, int n) {
  for (int step = 0; step < n; step++)
    freia_aipo_add_const(second, second, n);
  freia_aipo_add_const(first, first, 1);
}

static void writes_either(freia_data2d *first, freia_data2d *second, int n) {
  if (n)
    freia_aipo_add_const(first, first, 1);
  else
    freia_aipo_add_const(second, second, 2);
}

static void compares_its_arguments(freia_data2d *out, freia_data2d *in, int n) {
  if (out != in)
    freia_aipo_copy(out, in);
  freia_aipo_add_const(out, out, n);
}

static void has_an_optional_output(freia_data2d *out, freia_data2d *optional) {
  freia_aipo_add_const(out, out, 1);
  if (optional)
    freia_aipo_add_const(optional, out, 1);
}

static void has_an_unused_output(freia_data2d *out, freia_data2d *other, int is_used) {
  freia_aipo_add_const(out, out, 1);
  if (is_used)
    freia_aipo_add_const(other, out, 1);
}

/* falls back: overlap */
static void measures_then_filters(freia_data2d *out, int32_t *result, const int32_t *kernel) {
  freia_aipo_global_max(out, result);
  freia_aipo_dilate_8c(out, out, kernel);
}

/* falls back: overlap */
static void measures_then_adds(freia_data2d *out, const freia_data2d *in, int32_t *result) {
  freia_aipo_global_min(in, result);
  freia_aipo_add_const(out, out, 1);
}

/* falls back: overlap */
static int32_t measures_twice(const freia_data2d *in, int32_t *least, int32_t *greatest) {
  freia_aipo_global_min(in, least);
  freia_aipo_global_max(in, greatest);
  return *greatest - *least;
}

static freia_data2d *view(const freia_data2d *image, int x, int y) {
  freia_data2d *link = freia_common_create_data_link(image);
  freia_common_set_wa(link, x, y, 15, 9);
  return link;
}

static void try_overlaps(void (*scenario)(freia_data2d *, freia_data2d *, int), int n) {
  freia_data2d *image = picture(1), *other = picture(2);
  scenario(image, other, n);
  scenario(image, image, n);
  SHOW(image);
  scenario(view(image, 2, 3), view(image, 1, 1), n);
  scenario(view(image, 1, 1), view(image, 2, 3), n);
  scenario(view(image, 0, 0), view(image, 15, 0), n);
  SHOW(image);
  SHOW(other);
}

int main(void) {
  for (int n = 0; n < 3; n++) {
    try_overlaps(reads_its_input_again, n);
    try_overlaps(reads_its_input_once, n);
    try_overlaps(reads_its_input_in_each_step, n);
    try_overlaps(may_write_both, n);
    try_overlaps(may_write_both_in_a_loop, n);
    try_overlaps(writes_either, n);
    try_overlaps(compares_its_arguments, n);
  }
  freia_data2d *out = picture(1), *small = sized_picture(2, 16, 5, 5), *flat = blank();
  APART(has_an_optional_output)(out, NULL);
  APART(has_an_optional_output)(out, flat);
  APART(has_an_unused_output)(out, NULL, 0);
  APART(has_an_unused_output)(out, small, 0);
  SHOW(small);
  SHOW(flat);
  int32_t kernel[9] = {0, 1}, least, greatest;
  APART(measures_then_filters)(out, &least, kernel);
  APART(measures_then_filters)(out, &kernel[5], kernel);
  SHOW(out);
  APART(measures_then_adds)(out, small, &least);
  APART(measures_then_adds)(out, small, out->raw);
  freia_common_set(small, 0, 0, 2);
  APART(measures_then_adds)(out, small, (int32_t *)&out->heightWa);
  freia_common_reset_wa(out);
  SHOW(out);
  PRINT(APART(measures_twice)(out, &least, &greatest));
  PRINT(APART(measures_twice)(out, &least, &least));
  return 0;
}
