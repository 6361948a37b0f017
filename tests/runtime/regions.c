/* Claims and scalars; and, as `report`, a program for WEFT_OFF and WEFT_STATS. */
#include "tests/runtime/support.h"

static const struct weft_image_use read_early = {"early", 0, 2};
static const struct weft_image_use read_late = {"late", 0, 3};
static const struct weft_image_use written = {"written", 2, 0};
static const struct weft_image_use written_too = {"written_too", 3, 0};

static bool claim(struct weft_run *run, const struct weft_image_use *use, const void *image) {
  return weft_claim_image(run, use, image, &(struct weft_size){0}, &(uint32_t){0});
}

static bool claim_both(const struct weft_image_use *first_use, const freia_data2d *first,
                       const struct weft_image_use *second_use, const freia_data2d *second) {
  struct weft_run *const run = enter();
  return weft_leave(run, claim(run, first_use, first) && claim(run, second_use, second));
}

static void test_invalid_images(void) {
  freia_data2d *const image = make_image(8, (struct weft_size){4, 4}, 1);
  freia_data2d broken[] = {*image, *image, *image, *image, *image, *image, *image};
  broken[0].raw = NULL;
  broken[1].bpp = 32;
  broken[2].widthWa = 0;
  broken[3].xStartWa = 3;
  broken[4].yStartWa = UINT32_MAX;
  broken[5].width = 1U << 31;
  broken[6].heightWa = 6;
  struct weft_run *const run = enter();
  CHECK(claim(run, &read_early, image) && !claim(run, &read_early, NULL));
  for (size_t index = 0; index < COUNT(broken); index++)
    CHECK(!claim(run, &read_early, &broken[index]));
  weft_leave(run, false);
  free(image);
}

static void test_shapes(void) {
  freia_data2d *const image = make_image(16, (struct weft_size){5, 3}, 2);
  struct weft_size size = {0};
  uint32_t depth = 0;
  struct weft_run *const run = enter();
  CHECK(!weft_claim_temporary(run, 12, 5, 3, &size, &depth));
  CHECK(!weft_claim_temporary(run, 8, 0, 3, &size, &depth));
  CHECK(!weft_claim_temporary(run, 8, 5, 1U << 31, &size, &depth));
  CHECK(weft_claim_image(run, &written, image, &size, &depth));
  CHECK(size.width == 5 && size.height == 3 && depth == 16);
  CHECK(weft_claim_image(run, &written, image, &size, &depth));
  CHECK(weft_claim_temporary(run, 16, 5, 3, &size, &depth));
  CHECK(!weft_claim_temporary(run, 8, 5, 3, &size, &depth));
  CHECK(!weft_claim_temporary(run, 16, 5, 4, &size, &depth));
  weft_leave(run, false);
  free(image);
}

static void test_overlap_that_matters(void) {
  freia_data2d *const image = make_image(8, (struct weft_size){4, 4}, 0);
  CHECK(claim_both(&read_early, image, &read_late, image));
  CHECK(claim_both(&read_early, image, &written, image));
  CHECK(claim_both(&written, image, &read_early, image));
  CHECK(!claim_both(&read_late, image, &written, image));
  CHECK(!claim_both(&written, image, &read_late, image));
  CHECK(!claim_both(&written, image, &written_too, image));
  free(image);
}

/* A random area somewhere in the bytes, which it marks. Returns whether any was marked already. */
static bool mark_area(freia_data2d *image, unsigned char *bytes, uint32_t row_bytes) {
  const uint32_t pixel = random_below(2) + 1;
  *image = (freia_data2d){.bpp = 8 * pixel, .width = row_bytes / pixel, .height = 6};
  image->raw = bytes + random_below(20);
  image->xStartWa = random_below(image->width);
  image->yStartWa = random_below(image->height);
  image->widthWa = random_below(image->width - image->xStartWa) + 1;
  image->heightWa = random_below(image->height - image->yStartWa) + 1;
  bool marked = false;
  for (size_t y = image->yStartWa; y < image->yStartWa + image->heightWa; y++) {
    unsigned char *const row = (unsigned char *)image->raw + y * row_bytes;
    for (uint32_t x = image->xStartWa * pixel; x < (image->xStartWa + image->widthWa) * pixel; x++)
      marked |= row[x]++ > 0;
  }
  return marked;
}

static void test_overlap_is_exact(void) {
  for (int trial = 0; trial < 5000; trial++) {
    unsigned char bytes[100] = {0};
    freia_data2d first;
    freia_data2d second;
    mark_area(&first, bytes, 12);
    const bool overlap = mark_area(&second, bytes, trial % 2 ? 12 : 8);
    CHECK(claim_both(&written, &first, &written_too, &second) == !overlap);
  }
}

static void test_other_memory(void) {
  static const struct weft_memory_use weights = {"weights", false};
  static const struct weft_memory_use result = {"result", true};
  freia_data2d *const image = make_image(8, (struct weft_size){4, 4}, 0);
  const char bytes[16] = {0};
  struct weft_run *const run = enter();
  CHECK(claim(run, &read_early, image));
  CHECK(!weft_claim_memory(run, &weights, NULL, 0, 4));
  CHECK(weft_claim_memory(run, &weights, image->raw, 0, 4));
  CHECK(!weft_claim_memory(run, &result, image->raw, 8, 12));
  CHECK(!weft_claim_memory(run, &result, &image->widthWa, 0, 4));
  CHECK(weft_claim_memory(run, &result, bytes, 0, 4));
  CHECK(weft_claim_memory(run, &result, bytes, 2, 8));
  CHECK(weft_claim_memory(run, &weights, bytes, 8, 12));
  CHECK(!weft_claim_memory(run, &weights, bytes + 8, -1, 1));
  CHECK(!claim(run, &written, image));
  weft_leave(run, false);
  free(image);
}

static void test_bits(void) {
  unsigned char bytes[10];
  memset(bytes, 0xff, sizeof bytes);
  weft_write_bits(bytes + 1, -3, 7, 0x82);
  CHECK(bytes[0] == 0x5f && bytes[1] == 0xf0 && bytes[2] == 0xff);
  CHECK(weft_read_bits(bytes, 5, 7) == 2);
  weft_write_bits(bytes, 12, 64, 0x8123456789abcdef);
  CHECK(weft_read_bits(bytes + 2, -4, 64) == 0x8123456789abcdef && bytes[9] == 0xf8);
}

static void test_results(void) {
  weft_results()[0].integer = -7;
  weft_results()[1].real = 0.5;
  weft_results()[WEFT_RESULT_LIMIT - 1].pointer = &written;
  CHECK(weft_integer(0) == -7 && weft_real(1) == 0.5);
  CHECK(weft_pointer(WEFT_RESULT_LIMIT - 1) == &written);
}

static void test_tokens(void) {
  CHECK(weft_same_tokens("( 1 +2 ) ", "(1\t+ 2)"));
  CHECK(weft_same_tokens("'\"' , \"\\\\\" x", "'\"',\"\\\\\"x"));
  CHECK(!weft_same_tokens("1", "12"));
  CHECK(!weft_same_tokens("\"a b\"", "\"ab\""));
  CHECK(!weft_same_tokens("\"\\\" b\"", "\"\\\"b\""));
  CHECK(!weft_same_tokens("' '", "''"));
}

static void reach(struct weft_region *region, int line, const char *obstacle, const void *image) {
  struct weft_run *const run = weft_enter(region, "source/app.c", line, obstacle);
  if (run)
    weft_leave(run, claim(run, &written, image) && claim(run, &read_late, image));
}

static int report(void) {
  static struct weft_region regions[] = {
      {.name = "weft_main_1"}, {.name = "weft_main_12"}, {.name = "weft_blur_1"}};
  freia_data2d *const image = make_image(8, (struct weft_size){4, 4}, 0);
  for (int turn = 0; turn < 3; turn++) {
    struct weft_run *const run = weft_enter(&regions[0], "source/app.c", 10, NULL);
    if (run)
      weft_leave(run, true);
  }
  reach(&regions[1], 110, NULL, image);
  reach(&regions[2], 30, "DEPTH has changed", image);
  CHECK(!freia_cipo_dilate(image, image, 8, 2));
  free(image);
  return 0;
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(invalid_images),   TEST(shapes),       TEST(overlap_that_matters),
      TEST(overlap_is_exact), TEST(other_memory), TEST(bits),
      TEST(results),          TEST(tokens),
  };
  return argc > 1 && strcmp(argv[1], "report") == 0 ? report()
                                                    : run_tests(tests, COUNT(tests), argc, argv);
}
