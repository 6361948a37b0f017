/* The FREIA library on examples small enough to work out by hand, and at its extremes. */
#include <errno.h>
#include <freia.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define PIXELS(...) ((const int32_t[]){__VA_ARGS__})
#define assert_ok(call) assert_int_equal(call, FREIA_OK)

enum { IMAGE_LIMIT = 8 };
static freia_data2d *images[IMAGE_LIMIT];
static int image_count;

/* Lasts until the end of the test. Without pixels it is blank. */
static freia_data2d *image_of(uint32_t bpp, int32_t width, int32_t height, const int32_t *pixels) {
  freia_data2d *image = images[image_count++] = freia_common_create_data(bpp, width, height);
  assert_non_null(image);
  for (int32_t i = 0; pixels && i < width * height; i++)
    freia_common_set(image, i % width, i / width, pixels[i]);
  return image;
}

static int destroy_images(__attribute__((unused)) void **state) {
  freia_status status = FREIA_OK;
  while (image_count > 0)
    status |= freia_common_destruct_data(images[--image_count]);
  return status;
}

static void assert_pixels(const freia_data2d *image, const int32_t *expected) {
  for (int32_t y = 0; y < (int32_t)image->heightWa; y++)
    for (int32_t x = 0; x < (int32_t)image->widthWa; x++)
      assert_int_equal(freia_common_get(image, x, y), *expected++);
}

TEST(arithmetic_is_exact_and_then_wraps) {
  freia_data2d *a = image_of(8, 3, 1, PIXELS(0, 100, 200)), *out = image_of(8, 3, 1, NULL);
  assert_ok(freia_aipo_add(out, a, a));
  assert_pixels(out, PIXELS(0, 200, 144));
  assert_ok(freia_aipo_addsat(out, a, a));
  assert_pixels(out, PIXELS(0, 200, 255));
  assert_ok(freia_aipo_sup_const(out, a, 300));
  assert_pixels(out, PIXELS(44, 44, 44));
  assert_ok(freia_aipo_const_div(out, a, 1000));
  assert_pixels(out, PIXELS(0, 10, 5));
}

TEST(extreme_constants_do_not_overflow) {
  freia_data2d *a = image_of(16, 3, 1, PIXELS(-1, 3, INT16_MIN)), *out = image_of(16, 3, 1, NULL);
  assert_ok(freia_aipo_const_div(out, a, INT32_MIN));
  assert_pixels(out, PIXELS(0, 21846, 0));
  assert_ok(freia_aipo_subsat_const(out, a, INT32_MIN));
  assert_pixels(out, PIXELS(INT16_MAX, INT16_MAX, INT16_MAX));
  assert_ok(freia_aipo_mul_const(out, a, INT32_MAX));
  assert_pixels(out, PIXELS(1, -3, INT16_MIN));
  assert_ok(freia_aipo_absdiff_const(out, a, 0));
  assert_pixels(out, PIXELS(1, 3, INT16_MIN));
}

TEST(neighbours_outside_are_left_out) {
  freia_data2d *a = image_of(8, 3, 2, PIXELS(1, 5, 3, 9, 2, 7)), *out = image_of(8, 3, 2, NULL);
  const int32_t east[9] = {[5] = 1};
  assert_ok(freia_aipo_erode_8c(out, a, east));
  assert_pixels(out, PIXELS(5, 3, 255, 2, 7, 255));
  assert_ok(freia_aipo_dilate_8c(out, a, east));
  assert_pixels(out, PIXELS(5, 3, 0, 2, 7, 0));
  assert_ok(freia_aipo_median_8c(a, a, freia_morpho_kernel_8c));
  assert_pixels(a, PIXELS(5, 5, 5, 5, 5, 5));
}

TEST(a_point_dilates_to_a_hexagon) {
  freia_data2d *a = image_of(8, 3, 3, PIXELS(0, 0, 0, 0, 1, 0, 0, 0, 0));
  assert_ok(freia_cipo_dilate(a, a, 6, 1));
  assert_pixels(a, PIXELS(1, 1, 0, 1, 1, 1, 1, 1, 0));
}

TEST(convolution_divides_by_the_weights_inside) {
  freia_data2d *a = image_of(16, 3, 1, PIXELS(-10, 3, 20)), *out = image_of(16, 3, 1, NULL);
  assert_ok(freia_aipo_convolution(out, a, PIXELS(1, 2, 1), 3, 1));
  assert_pixels(out, PIXELS(-5, 4, 14));
  assert_ok(freia_aipo_convolution(out, a, PIXELS(-1, 0, 1), 3, 1));
  assert_pixels(out, PIXELS(3, 30, 3));
  assert_ok(freia_aipo_convolution(out, a, PIXELS(INT32_MIN, INT32_MIN, INT32_MIN), 3, 1));
  assert_pixels(out, PIXELS(-3, 4, 11));
  assert_int_equal(freia_aipo_convolution(out, a, PIXELS(1, 1), 2, 1), FREIA_INVALID_PARAM);
}

TEST(reconstruction_keeps_what_the_marker_touches) {
  freia_data2d *mask = image_of(8, 6, 1, PIXELS(7, 9, 5, 0, 8, 8));
  freia_data2d *marker = image_of(8, 6, 1, PIXELS(6, 0, 0, 0, 0, 0));
  assert_ok(freia_cipo_geodesic_reconstruct_dilate(marker, mask, 8));
  assert_pixels(marker, PIXELS(6, 6, 5, 0, 0, 0));
}

TEST(a_volume_wraps) {
  freia_data2d *a = image_of(16, 256, 257, NULL);
  int32_t volume = 0;
  assert_ok(freia_aipo_set_constant(a, INT16_MAX));
  assert_ok(freia_aipo_global_vol(a, &volume));
  assert_int_equal(volume, INT64_C(32767) * 256 * 257 - (INT64_C(1) << 32));
}

TEST(views_share_pixels_and_not_areas) {
  freia_data2d *a = image_of(8, 4, 1, PIXELS(1, 2, 3, 4));
  freia_data2d *right = freia_common_create_data_link(a), left;
  assert_ok(freia_common_init_data_link(&left, a));
  assert_ok(freia_common_set_wa(&left, 0, 0, 3, 1));
  assert_ok(freia_common_set_wa(right, 1, 0, 3, 1));
  errno = EDOM;
  assert_ok(freia_aipo_add(right, &left, &left));
  assert_int_equal(errno, EDOM);
  assert_ok(freia_common_destruct_data_link(right));
  assert_pixels(a, PIXELS(1, 2, 4, 6));
}

TEST(a_bad_area_is_refused) {
  freia_data2d *a = image_of(8, 4, 3, NULL);
  uint32_t area[4];
  assert_ok(freia_common_set_wa(a, 1, 2, 3, 1));
  assert_int_equal(freia_common_set_wa(a, 0, 0, 0, 1), FREIA_SIZE_ERROR);
  assert_int_equal(freia_common_set_wa(a, UINT32_MAX, 0, 2, 1), FREIA_SIZE_ERROR);
  assert_ok(freia_common_get_wa(a, &area[0], &area[1], &area[2], &area[3]));
  assert_memory_equal(area, PIXELS(1, 2, 3, 1), sizeof area);
  assert_ok(freia_common_reset_wa(a));
  assert_true(a->xStartWa == 0 && a->yStartWa == 0 && a->widthWa == 4 && a->heightWa == 3);
}

TEST(bad_arguments_are_refused) {
  freia_data2d *narrow = image_of(8, 2, 2, NULL), *deep = image_of(16, 2, 2, NULL);
  assert_null(freia_common_create_data(32, 1, 1));
  assert_null(freia_common_create_data(8, 0, 1));
  assert_null(freia_common_create_data(8, 1, UINT32_C(1) << 31));
  assert_int_equal(freia_aipo_copy(narrow, deep), FREIA_SIZE_ERROR);
  assert_int_equal(freia_aipo_add(narrow, deep, NULL), FREIA_NULL_PARAM);
  assert_int_equal(freia_aipo_erode_8c(deep, deep, NULL), FREIA_NULL_PARAM);
  assert_int_equal(freia_aipo_global_min(deep, NULL), FREIA_NULL_PARAM);
  assert_ok(freia_common_destruct_buffer(deep));
  assert_int_equal(freia_aipo_not(deep, deep), FREIA_NULL_PARAM);
}

TEST(the_checks_compare_every_image) {
  freia_data2d *a = image_of(8, 2, 2, NULL), *larger = image_of(16, 3, 2, NULL);
  assert_false(freia_common_check_image_window_compat(a, a, larger, NULL));
  assert_ok(freia_common_set_wa(larger, 1, 0, 2, 2));
  assert_true(freia_common_check_image_window_compat(a, a, larger, NULL));
  assert_false(freia_common_check_image_size_compat(a, larger, NULL));
  assert_false(freia_common_check_image_bpp_compat(a, larger, NULL));
  assert_true(freia_common_check_image_bpp_compat(a, a, NULL));
  assert_true(freia_common_check_image_not_null(a) && !freia_common_check_image_not_null(NULL));
  assert_true(freia_common_check_value_compat(1, 1) && !freia_common_check_value_compat(1, 2));
}

TEST(pixels_may_lie_at_an_odd_address) {
  _Alignas(int16_t) unsigned char memory[1 + sizeof(int16_t[4])];
  freia_ptr rows[2];
  freia_data2d image;
  int16_t packed[] = {1, -2, 300, 4};
  assert_ok(freia_common_init_data(&image, memory + 1, rows, 16, 2, 2));
  assert_ptr_equal(image.row[1], memory + 5);
  assert_ok(freia_common_import_int16_t(&image, packed));
  assert_ok(freia_cipo_gradient(&image, &image, 4, 1));
  assert_ok(freia_common_export(packed, &image));
  assert_memory_equal(packed, ((int16_t[]){302, 6, 299, 302}), sizeof packed);
  assert_int_equal(freia_common_export_uint8_t(packed, &image), FREIA_SIZE_ERROR);
}

TEST(pixel_calls_outside_the_area) {
  freia_data2d *a = image_of(8, 5, 1, PIXELS(1, 2, 3, 4, 5));
  assert_ok(freia_common_set_wa(a, 1, 0, 3, 1));
  assert_int_equal(freia_common_getb(a, -1, 0, -9), -9);
  assert_int_equal(freia_common_getb_uint8_t(a, 2, 0, 9), 4);
  assert_int_equal(freia_common_getu(a, -1, 7), 2);
  assert_int_equal(freia_common_getu_uint8_t(a, 4, 0), 3);
  assert_int_equal(freia_common_protect_coord(INT32_MIN, 3), 1);
  freia_common_setb(a, 3, 0, 99);
  freia_common_setu_uint8_t(a, 3, -1, 77);
  assert_ok(freia_common_reset_wa(a));
  assert_pixels(a, PIXELS(1, 2, 3, 77, 5));
}

/* Only the pages of the last rows are ever touched. */
TEST(an_image_may_pass_four_billion_pixels) {
  enum { SIDE = 65600 };
  freia_data2d *a = images[image_count] = freia_common_create_data(8, SIDE, SIDE);
  if (!a) {
    skip();
    return;
  }
  image_count++;
  freia_common_set(a, SIDE - 1, SIDE - 1, 9);
  assert_ok(freia_common_set_wa(a, SIDE - 2, SIDE - 2, 2, 2));
  assert_ok(freia_cipo_dilate(a, a, 4, 1));
  assert_pixels(a, PIXELS(0, 9, 9, 9));
  assert_int_equal(((const uint8_t *)a->raw)[(size_t)SIDE * SIDE - 2], 9);
}

static char hook_order[8];

static void start_first(int argc, char **argv) {
  hook_order[strlen(hook_order)] = argv[argc - 1][0];
}

static void stop_first(void) {
  hook_order[strlen(hook_order)] = '1';
}

static void stop_second(void) {
  hook_order[strlen(hook_order)] = '2';
}

TEST(hooks_stop_in_reverse) {
  assert_ok(freia_register_init_shutdown("first", start_first, stop_first));
  assert_ok(freia_register_init_shutdown("second", NULL, stop_second));
  freia_initialize(1, (char *[]){(char[]){"a"}});
  freia_shutdown();
  assert_string_equal(hook_order, "a21");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(arithmetic_is_exact_and_then_wraps, destroy_images),
      cmocka_unit_test_teardown(extreme_constants_do_not_overflow, destroy_images),
      cmocka_unit_test_teardown(neighbours_outside_are_left_out, destroy_images),
      cmocka_unit_test_teardown(a_point_dilates_to_a_hexagon, destroy_images),
      cmocka_unit_test_teardown(convolution_divides_by_the_weights_inside, destroy_images),
      cmocka_unit_test_teardown(reconstruction_keeps_what_the_marker_touches, destroy_images),
      cmocka_unit_test_teardown(a_volume_wraps, destroy_images),
      cmocka_unit_test_teardown(views_share_pixels_and_not_areas, destroy_images),
      cmocka_unit_test_teardown(a_bad_area_is_refused, destroy_images),
      cmocka_unit_test_teardown(bad_arguments_are_refused, destroy_images),
      cmocka_unit_test_teardown(the_checks_compare_every_image, destroy_images),
      cmocka_unit_test_teardown(pixels_may_lie_at_an_odd_address, destroy_images),
      cmocka_unit_test_teardown(pixel_calls_outside_the_area, destroy_images),
      cmocka_unit_test_teardown(an_image_may_pass_four_billion_pixels, destroy_images),
      cmocka_unit_test_teardown(hooks_stop_in_reverse, destroy_images),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
