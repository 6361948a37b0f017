/* What random stages do not reach: overlap, frames, extreme sizes and counts, and failure. */
#include "tests/runtime/support.h"

#include <sys/mman.h>
#include <unistd.h>

static const int32_t square[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
static const int32_t cross[9] = {0, 1, 0, 1, 1, 1, 0, 1, 0};

static void add_dilation(struct weft_run *run, const freia_data2d *result,
                         const freia_data2d *source, const int32_t *neighbours, uint64_t count) {
  struct weft_stage *const stage = weft_stage(run, size_of(source));
  const weft_line line = load(run, stage, 0, source);
  weft_store(stage, weft_morphology(stage, line, WEFT_DILATE_8C, neighbours, count), result);
}

static freia_data2d view_at(const freia_data2d *image, uint32_t x, uint32_t y) {
  freia_data2d view = *image;
  CHECK(!freia_common_set_wa(&view, x, y, image->widthWa, image->heightWa));
  return view;
}

static void test_shifted_views(void) {
  for (uint32_t shift = 0; shift < 25; shift++) {
    freia_data2d *const actual = make_image(shift % 2 ? 8 : 16, (struct weft_size){70, 13}, 2);
    freia_data2d *const expected = clone_image(actual);
    const freia_data2d actual_view = view_at(actual, shift % 5, shift / 5);
    freia_data2d expected_view = view_at(expected, shift % 5, shift / 5);
    struct weft_run *const run = enter();
    add_dilation(run, &actual_view, actual, square, 1);
    execute_and_leave(run);
    CHECK(!freia_aipo_dilate_8c(&expected_view, expected, square));
    CHECK(same_pixels(actual, expected));
    free(actual);
    free(expected);
  }
}

static void test_stages_read_before_any_stores(void) {
  freia_data2d *const images[] = {make_image(8, (struct weft_size){80, 9}, 0),
                                  make_image(8, (struct weft_size){80, 9}, 0)};
  freia_data2d *const originals[] = {clone_image(images[0]), clone_image(images[1])};
  struct weft_run *const run = enter();
  CHECK(weft_bind(run, 0, images[0]) && weft_bind(run, 100, images[1]));
  weft_store_frame(run, 0, images[1]);
  weft_store_frame(run, 100, images[0]);
  execute_and_leave(run);
  CHECK(same_pixels(images[0], originals[1]) && same_pixels(images[1], originals[0]));
  for (int index = 0; index < 2; index++) {
    free(images[index]);
    free(originals[index]);
  }
}

static void test_shared_frames_keep_their_pixels(void) {
  const struct weft_size size = {90, 20};
  freia_data2d *const source = make_image(16, size, 0);
  freia_data2d *const results[] = {make_image(16, size, 0), make_image(16, size, 0)};
  struct weft_run *const run = enter();
  CHECK(weft_bind(run, 0, source));
  for (int turn = 1; turn <= 6; turn++) {
    struct weft_stage *const stage = weft_stage(run, size);
    weft_keep(stage, weft_morphology(stage, weft_load(stage, 0), WEFT_ERODE_8C, cross, 1), 0);
    CHECK(weft_execute(run));
    if (turn == 2)
      CHECK(weft_share(run, 1, 0));
  }
  weft_store_frame(run, 1, results[0]);
  weft_store_frame(run, 0, results[1]);
  weft_drop(run, 0);
  execute_and_leave(run);
  for (uint32_t index = 0; index < 2; index++) {
    CHECK(!freia_cipo_erode(source, source, 4, 2 + 2 * index));
    CHECK(same_pixels(results[index], source));
    free(results[index]);
  }
  free(source);
}

static void test_huge_counts(void) {
  freia_data2d *const source = make_image(16, (struct weft_size){45, 30}, 0);
  freia_data2d *const actual = clone_image(source);
  freia_data2d *const expected = clone_image(source);

  struct weft_run *run = enter();
  add_dilation(run, actual, source, square, 1);
  add_dilation(run, actual, source, cross, UINT64_MAX);
  CHECK(!weft_leave(run, weft_execute(run)));
  CHECK(same_pixels(actual, expected));

  run = enter();
  add_dilation(run, actual, source, square, UINT64_MAX);
  execute_and_leave(run);
  CHECK(!freia_cipo_dilate(expected, source, 8, 45));
  CHECK(same_pixels(actual, expected));
  free(source);
  free(actual);
  free(expected);
}

static void test_thousands_of_steps(void) {
  static const int32_t east[9] = {[5] = 1};
  static const int32_t west[9] = {[3] = 1};
  freia_data2d *const actual = make_image(8, (struct weft_size){20, 5}, 0);
  freia_data2d *const expected = clone_image(actual);
  struct weft_run *const run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(actual));
  weft_line line = load(run, stage, 0, actual);
  for (int step = 0; step < 5001; step++) {
    line = weft_morphology(stage, line, WEFT_DILATE_8C, step % 2 ? east : west, 1);
    CHECK(!freia_aipo_dilate_8c(expected, expected, step % 2 ? east : west));
  }
  weft_store(stage, line, actual);
  execute_and_leave(run);
  CHECK(same_pixels(actual, expected));
  free(actual);
  free(expected);
}

/* Values on both sides of what 16-bit lanes can sum, at every length of a row's last vector. */
static void test_box_filter(void) {
  static const int32_t ranges[][2] = {
      {0, 255}, {2600, 2730}, {2700, 3700}, {-3, 200}, {-32768, 32767}};
  for (int32_t trial = 0; trial < 100 * (int32_t)COUNT(ranges); trial++) {
    const int32_t *const range = ranges[trial / 100];
    const struct weft_size size = {trial % 100 + 1, 4};
    freia_data2d *const actual = make_image(16, size, 0);
    for (int32_t index = 0; index < size.width * size.height; index++)
      freia_common_set(actual, index / 4, index % 4, random_within(range[0], range[1]));
    freia_data2d *const expected = clone_image(actual);
    struct weft_run *const run = enter();
    struct weft_stage *const stage = weft_stage(run, size);
    weft_store(stage, weft_convolution(stage, load(run, stage, 0, actual), square, 3, 3), actual);
    execute_and_leave(run);
    CHECK(!freia_aipo_convolution(expected, expected, square, 3, 3));
    CHECK(same_pixels(actual, expected));
    free(actual);
    free(expected);
  }
}

static void test_correlation(void) {
  for (int32_t trial = 0; trial < 48; trial++) {
    const uint32_t depth = trial % 2 ? 8 : 16;
    const int32_t margin = trial % 3 * 2;
    const struct weft_size size = {1 + 3 * trial, 1 + trial % 5};
    const struct weft_size shifts = {margin + 1, margin + 1};
    freia_data2d *const pattern = make_image(depth, size, 1);
    freia_data2d *const reference =
        make_image(depth, (struct weft_size){size.width + margin, size.height + margin}, 0);
    freia_data2d *const actual = make_image(depth, shifts, 1);
    freia_data2d *const expected = clone_image(actual);
    const uint32_t horizon = (uint32_t)margin / 2;
    struct weft_run *const run = enter();
    CHECK(weft_bind(run, 0, pattern) && weft_bind(run, 1, reference));
    CHECK(!weft_correlate(run, 2, shifts, 0, 1, horizon + 1));
    CHECK(weft_correlate(run, 0, shifts, 0, 1, horizon));
    weft_store_frame(run, 0, actual);
    execute_and_leave(run);
    CHECK(!freia_aipo_fast_correlation(expected, pattern, reference, horizon));
    CHECK(same_pixels(actual, expected));
    free(pattern);
    free(reference);
    free(actual);
    free(expected);
  }
}

static unsigned char *map_zeros(size_t bytes) {
  void *const memory =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(memory != MAP_FAILED);
  return memory;
}

static void run_every_kind_of_step(const freia_data2d *source, const freia_data2d *result) {
  int32_t place[3];
  struct weft_run *const run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(source));
  const weft_line line = load(run, stage, 0, source);
  weft_locate(stage, line, WEFT_MAXIMUM, place);
  weft_keep(stage, weft_median(stage, line, square), 1);
  weft_keep(stage, weft_convolution(stage, line, square, 3, 3), 2);
  weft_keep(stage, weft_cast(stage, line, 24 - source->bpp), 3);
  weft_store(stage, weft_morphology(stage, line, WEFT_DILATE_8C, square, 2), result);
  execute_and_leave(run);
}

/* Every other page is forbidden, and each row of a working area starts or ends at one. */
static void test_nothing_outside_is_touched(void) {
  enum { ROWS = 6 };
  const uint32_t page = (uint32_t)sysconf(_SC_PAGESIZE);
  unsigned char *const memory = map_zeros((size_t)page * 2 * (ROWS + 1));
  for (size_t row = 0; row <= ROWS; row++)
    CHECK(mprotect(memory + 2 * row * page, page, PROT_NONE) == 0);
  for (uint32_t trial = 0; trial < 2 * 70; trial++) {
    const uint32_t pixel = trial % 2 + 1;
    const uint32_t width = trial / 2 + 1;
    freia_ptr rows[ROWS];
    freia_data2d left;
    CHECK(!freia_common_init_data(&left, memory, rows, 8 * pixel, 2 * page / pixel, ROWS));
    CHECK(!freia_common_set_wa(&left, page / pixel, 0, width, ROWS));
    freia_data2d right = view_at(&left, 2 * page / pixel - width, 0);
    CHECK(!freia_aipo_set_constant(&left, (int32_t)width));
    run_every_kind_of_step(&left, &right);
    CHECK(freia_common_get(&right, (int32_t)width - 1, ROWS - 1) == (int32_t)width);
    run_every_kind_of_step(&right, &left);
    run_every_kind_of_step(&right, &right);
  }
}

/* Pages that are only read all share one frame of zeros, so this needs little memory. */
static void test_more_than_2_to_the_31_pixels(void) {
  enum { WIDTH = 1 << 16, HEIGHT = (1 << 15) + 8 };
  static freia_ptr rows[HEIGHT];
  const size_t bytes = (size_t)WIDTH * HEIGHT;
  unsigned char *const memory = map_zeros(bytes);
  freia_data2d whole;
  CHECK(!freia_common_init_data(&whole, memory, rows, 8, WIDTH, HEIGHT));
  freia_data2d corner = whole;
  CHECK(!freia_common_set_wa(&corner, WIDTH - 100, HEIGHT - 5, 100, 5));
  memory[bytes - 1] = 9;

  struct weft_run *run = enter();
  add_dilation(run, &corner, &corner, square, 2);
  execute_and_leave(run);

  int32_t place[3];
  run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(&whole));
  weft_locate(stage, load(run, stage, 0, &whole), WEFT_MAXIMUM, place);
  execute_and_leave(run);
  CHECK(place[0] == 9 && place[1] == WIDTH - 3 && place[2] == HEIGHT - 3);
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(shifted_views),
      TEST(stages_read_before_any_stores),
      TEST(shared_frames_keep_their_pixels),
      TEST(huge_counts),
      TEST(thousands_of_steps),
      TEST(box_filter),
      TEST(correlation),
      TEST(nothing_outside_is_touched),
  };
  static const struct test large[] = {TEST(more_than_2_to_the_31_pixels)};
  return argc > 1 && strcmp(argv[1], "--large") == 0 ? run_tests(large, COUNT(large), 1, argv)
                                                     : run_tests(tests, COUNT(tests), argc, argv);
}
