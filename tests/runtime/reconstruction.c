/* weft_reconstruct() equals the library's steps, repeated until nothing changes. */
#include "tests/runtime/support.h"

struct problem {
  freia_data2d *marker, *mask;
  enum weft_morphology kind;
  int32_t neighbours[9];
};

static bool dilates(const struct problem *problem) {
  return problem->kind == WEFT_DILATE_8C || problem->kind == WEFT_DILATE_6C;
}

static void take_step(const struct problem *problem, freia_data2d *image) {
  static freia_status (*const operations[])(freia_data2d *, const freia_data2d *,
                                            const int32_t *) = {
      [WEFT_ERODE_8C] = freia_aipo_erode_8c,
      [WEFT_DILATE_8C] = freia_aipo_dilate_8c,
      [WEFT_ERODE_6C] = freia_aipo_erode_6c,
      [WEFT_DILATE_6C] = freia_aipo_dilate_6c};
  CHECK(!operations[problem->kind](image, image, problem->neighbours));
  CHECK(!(dilates(problem) ? freia_aipo_inf : freia_aipo_sup)(image, image, problem->mask));
}

static freia_data2d *solve_stepwise(const struct problem *problem) {
  freia_data2d *const image = clone_image(problem->marker);
  freia_data2d *const before = clone_image(image);
  do {
    memcpy(before->raw, image->raw, image_bytes(image));
    take_step(problem, image);
  } while (!same_pixels(before, image));
  free(before);
  return image;
}

static void keep_copy(struct weft_run *run, weft_frame frame, const freia_data2d *image) {
  struct weft_stage *const stage = weft_stage(run, size_of(image));
  weft_keep(stage, load(run, stage, frame, image), frame);
  CHECK(weft_execute(run));
}

/* At random the mask is scratch or an image, and another frame shares the marker. */
static void check_and_free(const struct problem *problem, freia_data2d *expected) {
  enum { MARKER, MASK, SHARER };
  freia_data2d *const actual = clone_image(problem->marker);
  freia_data2d *const shared = clone_image(problem->marker);
  freia_data2d *const mask = clone_image(problem->mask);
  struct weft_run *const run = enter();
  keep_copy(run, MARKER, problem->marker);
  CHECK(weft_bind(run, MASK, mask) && weft_bind(run, SHARER, shared));
  if (random_below(2))
    keep_copy(run, MASK, mask);
  if (random_below(2))
    CHECK(weft_share(run, SHARER, MARKER));
  CHECK(weft_reconstruct(run, MARKER, MASK, problem->kind, problem->neighbours));
  weft_store_frame(run, MARKER, actual);
  weft_store_frame(run, MASK, mask);
  weft_store_frame(run, SHARER, shared);
  execute_and_leave(run);
  CHECK(same_pixels(actual, expected));
  CHECK(same_pixels(shared, problem->marker) && same_pixels(mask, problem->mask));
  freia_data2d *const images[] = {actual, shared, mask, expected, problem->marker, problem->mask};
  for (size_t index = 0; index < COUNT(images); index++)
    free(images[index]);
}

/* Level 0 never spreads, and level 255 spreads over all others. */
static void set_level(const struct problem *problem, const freia_data2d *image, int32_t x,
                      int32_t y, uint32_t level) {
  const uint32_t ordered = dilates(problem) ? level : UINT8_MAX - level;
  const uint16_t pixel = (uint16_t)(image->bpp == 8 ? ordered : ordered * 0x101 ^ 0x8000);
  const size_t place = (image->yStartWa + (size_t)y) * image->width + image->xStartWa + (size_t)x;
  memcpy((char *)image->raw + place * (image->bpp / 8), &pixel, image->bpp / 8);
}

static struct problem make_problem(struct weft_size size) {
  const uint32_t depth = random_below(2) ? 8 : 16;
  struct problem problem = {.marker = make_image(depth, size, random_below(2)),
                            .mask = make_image(depth, size, random_below(2)),
                            .kind = (enum weft_morphology)random_below(4)};
  memcpy(problem.neighbours, random_below(2) ? freia_morpho_kernel_8c : freia_morpho_kernel_4c,
         sizeof problem.neighbours);
  return problem;
}

/* Few seeds and some walls make for long and winding paths. */
static void check_random_problem(struct weft_size size, uint32_t least_wall_share) {
  struct problem problem = make_problem(size);
  if (random_below(3))
    for (int index = 0; index < 9; index++)
      problem.neighbours[index] = index == 4 ? 1 : random_within(-1, 1) * (int32_t)random_below(4);
  const uint32_t wall_share = least_wall_share + random_below(30);
  const uint32_t rarity = 1U << random_below(10);
  const uint32_t levels = 1U << random_below(9);
  for (int32_t y = 0; y < size.height; y++) {
    for (int32_t x = 0; x < size.width; x++) {
      const bool is_wall = random_below(100) < wall_share;
      set_level(&problem, problem.mask, x, y, is_wall ? 0 : UINT8_MAX - random_below(levels));
      set_level(&problem, problem.marker, x, y, random_below(rarity) ? 0 : random_below(256));
    }
  }
  take_step(&problem, problem.marker);
  check_and_free(&problem, solve_stepwise(&problem));
}

static void test_small(void) {
  static const int32_t widths[] = {1, 2, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128, 150};
  for (size_t trial = 0; trial < sampled(500); trial++) {
    DESCRIBE("trial %zu", trial);
    check_random_problem((struct weft_size){RANDOM_ITEM(widths), random_within(1, 30)}, 0);
  }
}

/* Rows of several words of vectors, and bands of several slabs. */
static void test_large(void) {
  static const struct weft_size sizes[] = {{1024, 7}, {2049, 9},  {4096, 5},
                                           {4200, 6}, {8300, 40}, {20, 2500}};
  for (size_t trial = 0; trial < sampled(4 * COUNT(sizes)); trial++) {
    DESCRIBE("trial %zu", trial);
    const struct weft_size size = sizes[trial % COUNT(sizes)];
    check_random_problem(size, size.height < 10 ? 20 : 60);
  }
}

/* The path is connected, so a seed at either end fills all of it. */
static void check_spiral(struct weft_size size, bool from_inside) {
  const struct problem problem = make_problem(size);
  const int32_t nothing = dilates(&problem) ? 0 : -1;
  const int32_t sign = problem.mask->bpp == 16 ? INT16_MIN : 0;
  CHECK(!freia_aipo_set_constant(problem.mask, nothing ^ sign));
  CHECK(!freia_aipo_set_constant(problem.marker, nothing ^ sign));
  int32_t place[] = {0, 0};
  int32_t lengths[] = {size.width - 1, size.height - 1};
  set_level(&problem, problem.mask, 0, 0, 200);
  for (int leg = 0; lengths[leg % 2] > 0; leg++) {
    for (int32_t step = 0; step < lengths[leg % 2]; step++) {
      place[leg % 2] += leg % 4 < 2 ? 1 : -1;
      set_level(&problem, problem.mask, place[0], place[1], 200);
    }
    lengths[leg % 2] -= leg > 0 ? 2 : 0;
  }
  set_level(&problem, problem.marker, place[0] * from_inside, place[1] * from_inside, 200);
  freia_data2d *const expected = clone_image(problem.marker);
  CHECK(!freia_aipo_copy(expected, problem.mask));
  check_and_free(&problem, expected);
}

static void test_spirals(void) {
  static const struct weft_size sizes[] = {{9, 9}, {64, 64}, {131, 77}, {4300, 70}, {30, 2100}};
  for (size_t trial = 0; trial < sampled(4 * COUNT(sizes)); trial++) {
    DESCRIBE("trial %zu", trial);
    check_spiral(sizes[trial % COUNT(sizes)], trial % 2);
  }
}

int main(int argc, char **argv) {
  static const struct test tests[] = {TEST(small), TEST(large), TEST(spirals)};
  return run_tests(tests, COUNT(tests), argc, argv);
}
