/* Seeded random stages equal the library: any steps, in any graph, stored anywhere. */
#include "tests/runtime/support.h"

#include <weft/variant.h>

#ifdef WEFT_VARIANT

/* Three taps at columns that the scalars give; two outputs, and each measure of the first. */
WEFT_KERNEL(mix) {
  weft_total least = weft_minimum_start();
  weft_total greatest = weft_maximum_start();
  weft_total volume = weft_volume_start();
  WEFT_EACH_VECTOR (row, x) {
    const weft_vector sum = weft_add(weft_at(weft_tap(row, 0), x + weft_scalar(row, 0)),
                                     weft_at(weft_tap(row, 1), x + weft_scalar(row, 1)));
    weft_put(weft_output(row, 0), x, sum);
    weft_put(weft_output(row, 1), x,
             weft_xor(sum, weft_at(weft_tap(row, 2), x + weft_scalar(row, 2))));
    least = weft_minimum_add(least, sum, WEFT_FRESH(x));
    greatest = weft_maximum_add(greatest, sum, WEFT_FRESH(x));
    volume = weft_volume_add(volume, sum, WEFT_FRESH(x));
  }
  weft_minimum_finish(row, 0, least);
  weft_maximum_finish(row, 1, greatest);
  weft_volume_finish(row, 2, volume);
}

#include "tests/runtime/random_stages.c"
#else

enum { STEP_LIMIT = 8, IMAGE_COUNT = 3, LINE_LIMIT = IMAGE_COUNT + 2 * STEP_LIMIT };

/* A stage being described, and what the library makes of each of its lines. */
struct trial {
  struct weft_stage *stage;
  struct weft_size size;
  freia_data2d *lines[LINE_LIMIT];
  weft_line line_count;
  int32_t actual[STEP_LIMIT][3], expected[STEP_LIMIT][3];
  int step;
};

static weft_line any_line(const struct trial *trial) {
  return random_below(2) ? trial->line_count - 1 : random_within(0, trial->line_count - 1);
}

static freia_data2d *expect_line(struct trial *trial, weft_line line, uint32_t depth) {
  CHECK(line == trial->line_count);
  return trial->lines[trial->line_count++] = make_image(depth, trial->size, 0);
}

static void choose_neighbours(int32_t neighbours[9]) {
  static const uint32_t collapsing[] = {0777, 0070, 0222, 0421, 0124, 0060, 0030, 0022,
                                        0220, 0420, 0024, 0660, 0333, 0020, 0000};
  const uint32_t set = random_below(2) ? RANDOM_ITEM(collapsing) : random_below(512);
  for (int index = 0; index < 9; index++)
    neighbours[index] = set >> index & 1 ? random_within(1, 3) : 0;
}

static void add_morphology(struct trial *trial) {
  static freia_status (*const library[])(freia_data2d *, const freia_data2d *, const int32_t *) = {
      freia_aipo_erode_8c, freia_aipo_dilate_8c, freia_aipo_erode_6c, freia_aipo_dilate_6c};
  const enum weft_morphology kind = random_below(COUNT(library));
  const weft_line source = any_line(trial);
  uint32_t count = random_below(random_below(4) ? 4 : 45);
  int32_t neighbours[9];
  choose_neighbours(neighbours);
  const weft_line line = weft_morphology(trial->stage, source, kind, neighbours, count);
  freia_data2d *const result = expect_line(trial, line, trial->lines[source]->bpp);
  CHECK(!freia_aipo_copy(result, trial->lines[source]));
  while (count-- > 0)
    CHECK(!library[kind](result, result, neighbours));
}

static void add_median(struct trial *trial) {
  const weft_line source = any_line(trial);
  int32_t neighbours[9];
  choose_neighbours(neighbours);
  const weft_line line = weft_median(trial->stage, source, neighbours);
  CHECK(!freia_aipo_median_8c(expect_line(trial, line, trial->lines[source]->bpp),
                              trial->lines[source], neighbours));
}

static void choose_weights(int32_t *weights, uint32_t width, uint32_t height) {
  static const int32_t ranges[][2] = {{1, 1}, {0, 1}, {-1, 1}, {0, 4}, {-6, 6}, {-200, 200}};
  static const int32_t extremes[] = {INT32_MIN, INT32_MAX, 65535, -65536, 0, 1};
  const int32_t *const range = RANDOM_ITEM(ranges);
  const uint32_t form = random_below(5);
  int32_t factors[2][7];
  for (int index = 0; index < 14; index++)
    factors[index / 7][index % 7] = random_within(range[0], range[1]);
  for (uint32_t index = 0; index < width * height; index++) {
    if (form == 0)
      weights[index] = RANDOM_ITEM(extremes);
    else if (form <= 2)
      weights[index] = random_within(range[0], range[1]);
    else
      weights[index] = factors[0][index / width] * factors[1][index % width];
  }
}

static void add_convolution(struct trial *trial) {
  static const uint32_t sides[] = {1, 3, 3, 3, 5, 7};
  const weft_line source = any_line(trial);
  const uint32_t width = RANDOM_ITEM(sides);
  const uint32_t height = RANDOM_ITEM(sides);
  int32_t weights[7 * 7];
  choose_weights(weights, width, height);
  const weft_line line = weft_convolution(trial->stage, source, weights, width, height);
  CHECK(!freia_aipo_convolution(expect_line(trial, line, trial->lines[source]->bpp),
                                trial->lines[source], weights, width, height));
}

static void add_cast(struct trial *trial) {
  const weft_line source = any_line(trial);
  const uint32_t depth = random_below(2) ? 8 : 16;
  const weft_line line = weft_cast(trial->stage, source, depth);
  CHECK(!freia_aipo_cast(expect_line(trial, line, depth), trial->lines[source]));
}

static void add_locate(struct trial *trial) {
  const weft_line source = any_line(trial);
  const bool least = random_below(2);
  int32_t *const expected = trial->expected[trial->step];
  weft_locate(trial->stage, source, least ? WEFT_MINIMUM : WEFT_MAXIMUM,
              trial->actual[trial->step]);
  CHECK(!(least ? freia_aipo_global_min_coord : freia_aipo_global_max_coord)(
      trial->lines[source], &expected[0], (uint32_t *)&expected[1], (uint32_t *)&expected[2]));
}

static int32_t tapped(const freia_data2d *image, const struct weft_tap *tap, int32_t x, int32_t y) {
  const int32_t column = x + tap->right - tap->left;
  const int32_t inside_x = (int32_t)weft_clamp(column, 0, image->width - 1);
  const int32_t inside_y = (int32_t)weft_clamp(y + tap->down, 0, image->height - 1);
  if (tap->border == WEFT_NEAREST || (inside_x == column && inside_y == y + tap->down))
    return freia_common_get(image, inside_x, inside_y);
  if (tap->border == WEFT_LOWEST)
    return image->bpp == 8 ? 0 : INT16_MIN;
  return image->bpp == 8 ? UINT8_MAX : INT16_MAX;
}

static void expect_mix(struct trial *trial, weft_line first, const weft_line inputs[3],
                       const struct weft_tap taps[3]) {
  const uint32_t depth = trial->lines[inputs[0]]->bpp;
  freia_data2d *const sums = expect_line(trial, first, depth);
  freia_data2d *const others = expect_line(trial, first + 1, depth);
  for (int32_t y = 0; y < trial->size.height; y++) {
    for (int32_t x = 0; x < trial->size.width; x++) {
      const int32_t sum = tapped(trial->lines[inputs[0]], &taps[0], x, y) +
                          tapped(trial->lines[inputs[1]], &taps[1], x, y);
      freia_common_set(sums, x, y, sum);
      freia_common_set(others, x, y, sum ^ tapped(trial->lines[inputs[2]], &taps[2], x, y));
    }
  }
  int32_t *const expected = trial->expected[trial->step];
  CHECK(!freia_aipo_global_min(sums, &expected[0]));
  CHECK(!freia_aipo_global_max(sums, &expected[1]));
  CHECK(!freia_aipo_global_vol(sums, &expected[2]));
}

static void add_mix(struct trial *trial) {
  static const int32_t offsets[] = {0, 0, 0, 0, 0, 1, -1, 2, -3, 17, -20, 150, -150};
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(mix);
  static const enum weft_measure measures[] = {WEFT_MINIMUM, WEFT_MAXIMUM, WEFT_VOLUME};
  weft_line inputs[3] = {any_line(trial)};
  const uint32_t depth = trial->lines[inputs[0]]->bpp;
  struct weft_tap taps[3];
  int32_t columns[3];
  for (int32_t index = 0; index < 3; index++) {
    const weft_line other = any_line(trial);
    const int32_t column = columns[index] = RANDOM_ITEM(offsets);
    inputs[index] = trial->lines[other]->bpp == depth ? other : inputs[0];
    taps[index] = (struct weft_tap){.input = index, .down = RANDOM_ITEM(offsets)};
    *(column < 0 ? &taps[index].left : &taps[index].right) = abs(column);
    taps[index].border = random_below(3);
  }
  int32_t *const actual = trial->actual[trial->step];
  int32_t *const results[] = {&actual[0], &actual[1], &actual[2]};
  const struct weft_kernel kernel = {variants, 3, 3, 3, 2, 3, taps, measures};
  expect_mix(trial, weft_step(trial->stage, &kernel, depth, inputs, columns, results), inputs,
             taps);
}

/* Noise, or small values with perhaps one large one: convolutions tell these apart. */
static freia_data2d *make_input(struct weft_size size) {
  freia_data2d *const image = make_image(random_below(2) ? 8 : 16, size, random_below(3));
  if (random_below(2))
    CHECK(!freia_aipo_and_const(image, image, (1 << random_within(1, 13)) - 1));
  if (random_below(4) == 0) {
    const int32_t x = random_within(0, size.width - 1);
    freia_common_set(image, x, random_within(0, size.height - 1), -20000);
  }
  return image;
}

/* Stores some line in the image, directly or through a frame, or leaves it alone. */
static void choose_store(struct trial *trial, struct weft_run *run, weft_frame frame,
                         const freia_data2d *image, freia_data2d *expected) {
  const weft_line line = any_line(trial);
  if (trial->lines[line]->bpp != image->bpp)
    return;
  CHECK(!freia_aipo_copy(expected, trial->lines[line]));
  if (random_below(3)) {
    weft_store(trial->stage, line, image);
  } else {
    weft_keep(trial->stage, line, frame);
    weft_store_frame(run, frame, image);
  }
}

static void try_stage(void) {
  static const int32_t widths[] = {1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, 130, 1100};
  static const int32_t heights[] = {1, 2, 3, 4, 6, 11, 23, 50};
  static void (*const adders[])(struct trial *) = {add_morphology,  add_morphology,  add_median,
                                                   add_convolution, add_convolution, add_cast,
                                                   add_locate,      add_mix,         add_mix};
  struct trial trial = {.size.width = RANDOM_ITEM(widths)};
  trial.size.height = trial.size.width > 1000 ? 7 : RANDOM_ITEM(heights);
  struct weft_run *const run = enter();
  trial.stage = weft_stage(run, trial.size);
  freia_data2d *images[IMAGE_COUNT];
  freia_data2d *expected[IMAGE_COUNT];
  for (weft_frame frame = 0; frame < IMAGE_COUNT; frame++) {
    freia_data2d *const image = images[frame] = make_input(trial.size);
    expected[frame] = clone_image(image);
    if (frame == 0 || random_below(2))
      CHECK(!freia_aipo_copy(expect_line(&trial, load(run, trial.stage, frame, image), image->bpp),
                             image));
  }
  for (const int count = random_within(1, STEP_LIMIT); trial.step < count; trial.step++)
    RANDOM_ITEM(adders)(&trial);
  for (weft_frame frame = 0; frame < IMAGE_COUNT; frame++)
    choose_store(&trial, run, frame, images[frame], expected[frame]);
  execute_and_leave(run);

  CHECK(memcmp(trial.actual, trial.expected, sizeof trial.actual) == 0);
  for (int index = 0; index < IMAGE_COUNT; index++) {
    CHECK(same_pixels(images[index], expected[index]));
    free(images[index]);
    free(expected[index]);
  }
  for (weft_line line = 0; line < trial.line_count; line++)
    free(trial.lines[line]);
}

/* The arguments are the first seed and how many to try. */
int main(int argc, char **argv) {
  CHECK(argc == 3);
  const uint64_t first = strtoul(argv[1], NULL, 10);
  for (uint64_t seed = first; seed < first + strtoul(argv[2], NULL, 10); seed++) {
    DESCRIBE("with seed %llu", (unsigned long long)seed);
    random_state = seed * 0x9e3779b97f4a7c15U;
    try_stage();
  }
  return 0;
}

#endif
