/* weft_distance() equals the least distance to any 0, found by trying them all. */
#include "tests/runtime/support.h"

struct point {
  int32_t x, y;
};

struct problem {
  struct point zeros[40];
  size_t zero_count;
  bool has_diagonals;
};

static void set_pixel(const freia_data2d *image, struct point at, uint16_t pixel) {
  char *const row = image->row[image->yStartWa + (size_t)at.y];
  memcpy(row + (image->xStartWa + (size_t)at.x) * (image->bpp / 8), &pixel, image->bpp / 8);
}

static uint16_t wrapped_distance(const struct problem *problem, struct point from) {
  int32_t least = INT32_MAX;
  for (size_t index = 0; index < problem->zero_count; index++) {
    const int32_t across = abs(problem->zeros[index].x - from.x);
    const int32_t down = abs(problem->zeros[index].y - from.y);
    const int32_t longer = across > down ? across : down;
    const int32_t steps = problem->has_diagonals ? longer : across + down;
    least = steps < least ? steps : least;
  }
  return (uint16_t)least;
}

static void check_problem(const struct problem *problem, struct weft_size size, uint32_t depth) {
  enum { SOURCE, RESULT };
  freia_data2d *const source = make_image(depth, size, random_below(2));
  freia_data2d *const expected = make_image(depth, size, random_below(2));
  freia_data2d *const actual = clone_image(expected);
  CHECK(!freia_aipo_set_constant(source, 1));
  for (size_t index = 0; index < problem->zero_count; index++)
    set_pixel(source, problem->zeros[index], 0);
  for (struct point at = {0, 0}; at.y < size.height; at.y++)
    for (at.x = 0; at.x < size.width; at.x++)
      set_pixel(expected, at, wrapped_distance(problem, at));
  struct weft_run *const run = enter();
  CHECK(weft_bind(run, SOURCE, source));
  CHECK(weft_distance(run, RESULT, SOURCE, problem->has_diagonals));
  weft_store_frame(run, RESULT, actual);
  execute_and_leave(run);
  CHECK(same_pixels(actual, expected));
  free(source);
  free(expected);
  free(actual);
}

static void check_random_problem(struct weft_size size, int32_t most_zeros) {
  struct problem problem = {.zero_count = (size_t)random_within(1, most_zeros),
                            .has_diagonals = random_below(2)};
  for (size_t index = 0; index < problem.zero_count; index++)
    problem.zeros[index] =
        (struct point){random_within(0, size.width - 1), random_within(0, size.height - 1)};
  check_problem(&problem, size, random_below(2) ? 8 : 16);
}

static void test_small(void) {
  static const int32_t widths[] = {1, 2, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 150};
  for (size_t trial = 0; trial < sampled(500); trial++) {
    DESCRIBE("trial %zu", trial);
    check_random_problem((struct weft_size){RANDOM_ITEM(widths), random_within(1, 30)},
                         trial % 2 ? 3 : 40);
  }
}

/* Several bands, most of them without a 0, and distances that a byte cannot hold. */
static void test_large(void) {
  static const struct weft_size sizes[] = {{256, 1}, {257, 3}, {700, 400}, {3000, 70}, {90, 2500}};
  for (size_t trial = 0; trial < sampled(8 * COUNT(sizes)); trial++) {
    DESCRIBE("trial %zu", trial);
    check_random_problem(sizes[trial % COUNT(sizes)], 4);
  }
}

static void test_wrapping_16_bits(void) {
  const struct problem corner = {.zero_count = 1};
  check_problem(&corner, (struct weft_size){70000, 2}, 16);
  check_problem(&corner, (struct weft_size){2, 70000}, 16);
}

int main(int argc, char **argv) {
  static const struct test tests[] = {TEST(small), TEST(large), TEST(wrapping_16_bits)};
  return run_tests(tests, COUNT(tests), argc, argv);
}
