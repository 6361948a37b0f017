/* Calls through pointers, tables and macros.
 * library operations: 0
 * says: rewritten as */
#include "tests/programs/support.h"

typedef freia_status step(freia_data2d *, const freia_data2d *, const int32_t *);
typedef freia_status (*combination)(freia_data2d *, const freia_data2d *, const freia_data2d *);

static freia_status invert(freia_data2d *out, const freia_data2d *in, const int32_t *kernel) {
  (void)kernel;
  return freia_aipo_not(out, in);
}

static step *const shrink = freia_aipo_erode_8c;
static step *const steps[] = {freia_aipo_erode_8c, invert, freia_aipo_dilate_8c, NULL};
static combination combinations[] = {freia_aipo_inf, freia_aipo_sup, freia_aipo_xor};
static const struct {
  const char *name;
  step *apply;
  int count;
} recipe[] = {{"erode", freia_aipo_erode_8c, 2}, {"invert", invert, 1}};

#define OPEN(out, in)                                                                              \
  freia_aipo_erode_8c(out, in, freia_morpho_kernel_8c);                                            \
  freia_aipo_dilate_8c(out, out, freia_morpho_kernel_8c)
#define IN_PLACE(image) image, image
#define APPLY(name, ...) freia_aipo_##name(__VA_ARGS__)
#define CHECK(call)                                                                                \
  do {                                                                                             \
    const freia_status checked = (call);                                                           \
    if (checked != FREIA_OK) {                                                                     \
      fprintf(stderr, "%s:%d: %s failed\n", __FILE__, __LINE__, #call);                            \
      return checked;                                                                              \
    }                                                                                              \
  } while (0)

/* says: of 5 in the source, in 1 stage */
static void constant_pointers(freia_data2d *out, freia_data2d *in) {
  step *const grow = freia_aipo_dilate_8c;
  shrink(out, in, freia_morpho_kernel_8c);
  (*grow)(out, out, freia_morpho_kernel_4c);
  for (step *const *each = steps; *each; each++)
    (*each)(out, out, freia_morpho_kernel_8c);
}

/* says: of 3 in the source, in 1 stage */
static void table_of_structures(freia_data2d *out) {
  for (size_t index = 0; index < sizeof recipe / sizeof *recipe; index++)
    for (int count = 0; count < recipe[index].count; count++)
      recipe[index].apply(out, out, freia_morpho_kernel_4c);
}

static void chosen_at_run_time(freia_data2d *out, freia_data2d *in, int which) {
  steps[which](out, in, freia_morpho_kernel_8c);
  combinations[which](out, out, in);
  for (int count = 0; count < recipe[which % 2].count; count++)
    recipe[which % 2].apply(out, out, freia_morpho_kernel_4c);
}

static void twice(step *apply, freia_data2d *image) {
  apply(image, image, freia_morpho_kernel_8c);
  apply(image, image, freia_morpho_kernel_4c);
}

static void as_an_argument(freia_data2d *out, int grows) {
  twice(invert, out);
  twice(grows ? freia_aipo_dilate_8c : freia_aipo_erode_8c, out);
}

/* says: of 5 in the source, in 1 stage */
static freia_status in_macros(freia_data2d *out, freia_data2d *in) {
  OPEN(out, in);
  CHECK(freia_aipo_not(IN_PLACE(out)));
  APPLY(add_const, IN_PLACE(out), 9);
  CHECK(APPLY(xor, out, out, in));
  return FREIA_OK;
}

int main(void) {
  freia_data2d *in = picture(1), *out = blank();
  APART(constant_pointers)(out, in);
  SHOW(out);
  APART(table_of_structures)(out);
  SHOW(out);
  for (int which = 0; which < 3; which++) {
    APART(chosen_at_run_time)(out, in, which);
    SHOW(out);
    APART(as_an_argument)(out, which);
    SHOW(out);
  }
  PRINT(APART(in_macros)(out, in));
  SHOW(out);
  return 0;
}
