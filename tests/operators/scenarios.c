/* Programs whose regions meet the rest of a process. The tests rewrite this file with Weft. */
#include "tests/runtime/support.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static freia_data2d *create(uint32_t depth, uint32_t width, uint32_t height) {
  freia_data2d *const image = freia_common_create_data(depth, width, height);
  CHECK(image);
  return image;
}

/* ---- Worked examples ---- */

static void erode_invert_dilate(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_erode_8c(out, in, freia_morpho_kernel_8c);
  freia_aipo_not(out, out);
  freia_aipo_dilate_8c(out, out, freia_morpho_kernel_8c);
}

/* Only the corner pixels are more than two from the dark. One border for all stages would bring
 * the other extreme in from outside. */
static void test_bright_corners(void) {
  enum { WIDTH = 70, HEIGHT = 9, BRIGHT = 200, DARK = 10 };
  for (uint32_t depth = 8; depth <= 16; depth += 8) {
    freia_data2d *const in = create(depth, WIDTH, HEIGHT), *const out =
                                                               create(depth, WIDTH, HEIGHT);
    freia_common_draw_filled_rect(in, 0, 0, WIDTH - 1, HEIGHT - 1, BRIGHT);
    freia_common_draw_filled_rect(in, 3, 0, WIDTH - 4, HEIGHT - 1, DARK);
    freia_common_draw_filled_rect(in, 0, 3, WIDTH - 1, HEIGHT - 4, DARK);
    erode_invert_dilate(out, in);
    for (int y = 0; y < HEIGHT; y++)
      for (int x = 0; x < WIDTH; x++) {
        const int level = x % (WIDTH - 1) == 0 && y % (HEIGHT - 1) == 0 ? BRIGHT : DARK;
        CHECK(freia_common_get(out, x, y) == (depth == 8 ? 255 : -1) - level);
      }
    freia_common_destruct_data(in);
    freia_common_destruct_data(out);
  }
}

static int32_t double_and_halve(freia_data2d *image, int32_t level) {
  int32_t greatest;
  freia_aipo_set_constant(image, level);
  freia_aipo_add(image, image, image);
  freia_aipo_div_const(image, image, 2);
  freia_aipo_global_max(image, &greatest);
  return greatest;
}

static void test_wrap_around(void) {
  freia_data2d *const bytes = create(8, 70, 3), *const words = create(16, 70, 3);
  CHECK(double_and_halve(bytes, 200) == (400 - 256) / 2);
  CHECK(double_and_halve(words, 20000) == (40000 - 65536) / 2);
  freia_common_destruct_data(bytes);
  freia_common_destruct_data(words);
}

/* ---- Threads and processes ---- */

static freia_status stretch_edges(freia_data2d *image) {
  int32_t greatest = 0;
  freia_status status = freia_cipo_gradient(image, image, 4, 2);
  status |= freia_aipo_global_max(image, &greatest);
  return status | freia_aipo_const_sub(image, image, greatest);
}

#pragma weft off
static freia_status stretch_edges_plainly(freia_data2d *image) {
  int32_t greatest = 0;
  freia_status status = freia_cipo_gradient(image, image, 4, 2);
  status |= freia_aipo_global_max(image, &greatest);
  return status | freia_aipo_const_sub(image, image, greatest);
}

#pragma weft off
static void *compare_often(void *seed) {
  random_state = *(const uint64_t *)seed;
  for (int round = 0; round < 50; round++) {
    const struct weft_size size = {random_within(1, 150), random_within(1, 40)};
    freia_data2d *const image = make_image(8 << round % 2, size, 1);
    freia_data2d *const expected = clone_image(image);
    CHECK(!stretch_edges(image) && !stretch_edges_plainly(expected));
    CHECK(same_pixels(image, expected));
    free(image);
    free(expected);
  }
  return NULL;
}

static void test_two_threads(void) {
  pthread_t other;
  CHECK(pthread_create(&other, NULL, compare_often, &(uint64_t){1}) == 0);
  compare_often(&(uint64_t){2});
  CHECK(pthread_join(other, NULL) == 0);
}

static void test_fork(void) {
  compare_often(&(uint64_t){1});
  const pid_t child = fork();
  CHECK(child >= 0);
  compare_often(&(uint64_t){child == 0 ? 2 : 3});
  int status;
  CHECK(child == 0 || (waitpid(child, &status, 0) == child && status == 0));
}

/* ---- Large images ---- */

static void spread_and_locate(freia_data2d *image, int32_t *volume, uint32_t *x, uint32_t *y) {
  int32_t greatest;
  freia_cipo_dilate(image, image, 8, 2);
  freia_aipo_add_const(image, image, 1);
  freia_aipo_global_vol(image, volume);
  freia_aipo_global_max_coord(image, &greatest, x, y);
}

static void test_more_than_2_to_the_31_pixels(void) {
  enum { WIDTH = 1 << 16, HEIGHT = (1 << 15) + 8 };
  freia_data2d *const image = create(8, WIDTH, HEIGHT);
  freia_common_set(image, WIDTH - 1, HEIGHT - 1, 10);
  int32_t volume;
  uint32_t x, y;
  spread_and_locate(image, &volume, &x, &y);
  CHECK((uint32_t)volume == (uint32_t)WIDTH * HEIGHT + 3 * 3 * 10);
  CHECK(x == WIDTH - 3 && y == HEIGHT - 3);
  CHECK(freia_common_get(image, 0, 0) == 1 && freia_common_get(image, WIDTH - 1, HEIGHT - 1) == 11);
  freia_common_destruct_data(image);
}

static void sharpen(freia_data2d *image, int32_t *volume) {
  freia_data2d *const edges = freia_common_create_data(image->bpp, image->widthWa, image->heightWa);
  freia_cipo_gradient(edges, image, 8, 5);
  freia_aipo_median_8c(edges, edges, freia_morpho_kernel_4c);
  freia_aipo_subsat(image, image, edges);
  freia_aipo_global_vol(image, volume);
  freia_common_destruct_data(edges);
}

static size_t allocated_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

/* A finished run keeps its memory for the next, so whatever it took is still allocated. */
#pragma weft off
static size_t bytes_taken(uint32_t height) {
  freia_data2d *const image = create(8, 500, height);
  const size_t before = allocated_bytes();
  sharpen(image, &(int32_t){0});
  const size_t after = allocated_bytes();
  freia_common_destruct_data(image);
  return after - before;
}

/* The first image is tall enough to be cut into as many bands as any. */
static void test_memory_does_not_grow_with_height(void) {
  const size_t first = bytes_taken(10000);
  CHECK(first > 0 && first < 1 << 20);
  CHECK(bytes_taken(50000) < 40000); /* not even a byte a further row */
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(bright_corners),
      TEST(wrap_around),
      TEST(two_threads),
      TEST(fork),
      TEST(more_than_2_to_the_31_pixels),
      TEST(memory_does_not_grow_with_height),
  };
  return run_tests(tests, COUNT(tests), argc, argv);
}
