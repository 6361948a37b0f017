/* Every operator of weft/variant.h equals the library's, on all 8-bit pixels and on the edges of
 * the 16-bit range, with constants that come at run time and with literals. */
#include "tests/runtime/support.h"

#include <weft/variant.h>

/* clang-format off */
#define BINARY(X) X(add) X(sub) X(mul) X(and) X(or) X(xor) X(inf) X(sup) X(absdiff) X(addsat)      \
  X(subsat) X(div)
#define UNARY(X) X(not) X(log2)
#define WITH_CONSTANT(X) X(add_const) X(sub_const) X(mul_const) X(and_const) X(or_const)           \
  X(xor_const) X(inf_const) X(sup_const) X(absdiff_const) X(addsat_const) X(subsat_const)          \
  X(div_const) X(const_sub) X(const_div)
/* Only these operators treat a literal differently. */
#define WITH_LITERAL(X) X(addsat_const, 200) X(subsat_const, 200) X(addsat_const, 40000)           \
  X(div_const, 1) X(div_const, 128) X(div_const, 256) X(div_const, 32768) X(div_const, 9)
/* clang-format on */

#ifdef WEFT_VARIANT

#define KERNEL(name, expression)                                                                   \
  WEFT_KERNEL(name) {                                                                              \
    const weft_pixel *const rows[] = {weft_tap(row, 0), weft_tap(row, 1)};                         \
    weft_pixel *const output = weft_output(row, 0);                                                \
    const weft_constant scalars[] = {weft_prepare_divisor(weft_scalar(row, 0)),                    \
                                     weft_prepare(weft_scalar(row, 1)),                            \
                                     weft_prepare(weft_scalar(row, 2))};                           \
    WEFT_EACH_VECTOR (row, x) {                                                                    \
      const weft_vector first = weft_at(rows[0], x);                                               \
      const weft_vector second = weft_at(rows[1], x);                                              \
      (void)first, (void)second, (void)scalars;                                                    \
      weft_put(output, x, expression);                                                             \
    }                                                                                              \
  }
#define BINARY_KERNEL(name) KERNEL(run_##name, weft_##name(first, second))
#define UNARY_KERNEL(name) KERNEL(run_##name, weft_##name(first))
#define CONSTANT_KERNEL(name) KERNEL(run_##name, weft_##name(first, scalars[0]))
#define LITERAL_KERNEL(name, literal)                                                              \
  KERNEL(run_##name##_##literal, weft_##name(first, weft_prepare_divisor(literal)))

BINARY(BINARY_KERNEL)
UNARY(UNARY_KERNEL)
WITH_CONSTANT(CONSTANT_KERNEL)
WITH_LITERAL(LITERAL_KERNEL)
KERNEL(run_set_constant, weft_set_constant(scalars[0]))
KERNEL(run_replace_const, weft_replace_const(first, second, scalars[0]))
KERNEL(run_threshold, weft_threshold(first, scalars[0], scalars[1], scalars[2]))

#include "tests/runtime/operators.c"
#else

/* clang-format off */
static const int32_t edges[] = {
    INT32_MIN, INT32_MIN + 1, -1000003, -65536, -65535, -65534, -32769, -32768, -32767, -256, -255,
    -254, -128, -5, -2, -1, 0, 1, 2, 3, 7, 127, 128, 254, 255, 256, 257, 16384, 16385, 32766, 32767,
    32768, 32769, 65534, 65535, 65536, 1000003, INT32_MAX - 1, INT32_MAX};
/* clang-format on */

static freia_data2d *first, *second, *expected, *actual;

static int32_t sample(uint32_t depth, uint32_t index) {
  if (depth == 8)
    return (int32_t)index;
  return index < COUNT(edges) ? edges[index] : random_within(-32768, 32767) >> index % 16;
}

/* Every pair of `columns` samples for the first image and `rows` for the second. */
static void make_images(uint32_t depth, uint32_t columns, uint32_t rows) {
  freia_data2d **const images[] = {&first, &second, &expected, &actual};
  for (size_t index = 0; index < COUNT(images); index++) {
    free(*images[index]);
    *images[index] = make_image(depth, (struct weft_size){(int32_t)columns, (int32_t)rows}, 0);
  }
  for (uint32_t y = 0; y < rows; y++) {
    for (uint32_t x = 0; x < columns; x++) {
      freia_common_set(first, (int32_t)x, (int32_t)y,
                       columns > 300 ? (int32_t)x : sample(depth, x));
      freia_common_set(second, (int32_t)x, (int32_t)y, sample(depth, rows > 1 ? y : x + 1));
    }
  }
}

static void compare(const char *name, weft_kernel_function *const *variants,
                    const int32_t scalars[3], freia_status status) {
  static const struct weft_tap taps[] = {{.input = 0}, {.input = 1}};
  const struct weft_kernel kernel = {variants, 2, 2, 3, 1, 0, taps, NULL};
  DESCRIBE("%s at %u bits with %d, %d, %d", name, first->bpp, scalars[0], scalars[1], scalars[2]);
  CHECK(status == FREIA_OK);
  struct weft_run *const run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(first));
  const weft_line inputs[] = {load(run, stage, 0, first), load(run, stage, 1, second)};
  weft_store(stage, weft_step(stage, &kernel, first->bpp, inputs, scalars, NULL), actual);
  execute_and_leave(run);
  CHECK(same_pixels(actual, expected));
}

#define COMPARE(kernel, status, ...)                                                               \
  compare(#kernel, (weft_kernel_function *const[])WEFT_VARIANTS(kernel),                           \
          (const int32_t[3]){__VA_ARGS__}, status);
#define COMPARE_BINARY(name) COMPARE(run_##name, freia_aipo_##name(expected, first, second), 0)
#define COMPARE_UNARY(name) COMPARE(run_##name, freia_aipo_##name(expected, first), 0)
#define COMPARE_CONSTANT(name)                                                                     \
  COMPARE(run_##name, freia_aipo_##name(expected, first, constant), constant)
#define COMPARE_LITERAL(name, literal)                                                             \
  COMPARE(run_##name##_##literal, freia_aipo_##name(expected, first, literal), 0)

static void test_pairs(void) {
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    make_images(depth, 256, 256);
    BINARY(COMPARE_BINARY)
  }
}

static void test_every_pixel(void) {
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    make_images(depth, 1U << depth, 1);
    UNARY(COMPARE_UNARY)
    WITH_LITERAL(COMPARE_LITERAL)
    for (size_t index = 0; index < COUNT(edges); index++) {
      const int32_t constant = edges[index];
      COMPARE_CONSTANT(div_const)
    }
  }
}

static void compare_with_constant(int32_t constant) {
  WITH_CONSTANT(COMPARE_CONSTANT)
  COMPARE(run_set_constant, freia_aipo_set_constant(expected, constant), constant)
  COMPARE(run_replace_const, freia_aipo_replace_const(expected, first, second, constant), constant)
}

static void test_constants(void) {
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    make_images(depth, 259, 1);
    for (size_t index = 0; index < COUNT(edges); index++)
      compare_with_constant(edges[index]);
    for (int32_t index = 0; index < 256; index++)
      compare_with_constant(depth == 8 ? index : random_within(-70000, 70000));
  }
}

static void test_thresholds(void) {
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    make_images(depth, 259, 1);
    for (size_t pair = 0; pair < COUNT(edges) * COUNT(edges); pair++) {
      const int32_t lower = edges[pair / COUNT(edges)];
      const int32_t upper = edges[pair % COUNT(edges)];
      for (int32_t binarize = 0; binarize <= 1; binarize++)
        COMPARE(run_threshold, freia_aipo_threshold(expected, first, lower, upper, binarize), lower,
                upper, binarize)
    }
  }
}

int main(int argc, char **argv) {
  static const struct test tests[] = {TEST(pairs), TEST(every_pixel), TEST(constants),
                                      TEST(thresholds)};
  return run_tests(tests, COUNT(tests), argc, argv);
}

#endif
