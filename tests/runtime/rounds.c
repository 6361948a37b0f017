/* weft_execute_round() gives the library's frames and measures, whatever it skips. The loop is
 * `shapes = sup(erode(shapes), floor); total += shapes`, with some steps in each round. */
#include "tests/runtime/support.h"

#include <stdatomic.h>
#include <weft/variant.h>

#ifndef WEFT_TESTS_ROWS_MADE
#define WEFT_TESTS_ROWS_MADE
static atomic_long rows_made;
#endif

#ifdef WEFT_VARIANT

WEFT_KERNEL(accumulate) {
  weft_total volume = weft_volume_start();
  weft_total maximum = weft_maximum_start();
  WEFT_EACH_VECTOR (row, x) {
    const weft_vector shapes = weft_sup(weft_at(weft_tap(row, 0), x), weft_at(weft_tap(row, 1), x));
    const weft_vector total = weft_add(weft_at(weft_tap(row, 2), x), shapes);
    weft_put(weft_output(row, 0), x, shapes);
    weft_put(weft_output(row, 1), x, total);
    volume = weft_volume_add(volume, total, WEFT_FRESH(x));
    maximum = weft_maximum_add(maximum, shapes, WEFT_FRESH(x));
  }
  weft_volume_finish(row, 0, volume);
  weft_maximum_finish(row, 1, maximum);
  atomic_fetch_add_explicit(&rows_made, 1, memory_order_relaxed);
}

#include "tests/runtime/rounds.c"
#else

enum { SHAPES, TOTAL, FLOOR, ERODED, FRAMES, MOST_STEPS = 11 };

struct loop {
  struct weft_run *run;
  struct weft_size size;
  uint32_t depth;
  int steps;
  bool locates;
  enum weft_morphology kind;
  int32_t neighbours[9];
  freia_data2d *inputs[FRAMES], *expected[FRAMES];
  freia_data2d *saved[FRAMES]; /* what frame FRAMES + i holds, if not NULL */
};

static void step_library(const struct loop *loop, const int32_t measures[2]) {
  freia_data2d *const *const images = loop->expected;
  CHECK(!(loop->kind == WEFT_ERODE_8C ? freia_aipo_erode_8c : freia_aipo_erode_6c)(
      images[ERODED], images[SHAPES], loop->neighbours));
  CHECK(!freia_aipo_sup(images[SHAPES], images[ERODED], images[FLOOR]));
  CHECK(!freia_aipo_add(images[TOTAL], images[TOTAL], images[SHAPES]));
  int32_t value;
  CHECK(!freia_aipo_global_vol(images[TOTAL], &value) && value == measures[0]);
  CHECK(!freia_aipo_global_max(images[SHAPES], &value) && value == measures[1]);
}

static void run_round(const struct loop *loop) {
  static weft_kernel_function *const variants[] = WEFT_VARIANTS(accumulate);
  static const struct weft_tap taps[] = {{.input = 0}, {.input = 1}, {.input = 2}};
  static const enum weft_measure kinds[] = {WEFT_VOLUME, WEFT_MAXIMUM};
  static const struct weft_kernel kernel = {variants, 3, 3, 0, 2, 2, taps, kinds};
  int32_t measures[MOST_STEPS][2];
  int32_t place[3];
  struct weft_stage *const stage = weft_stage(loop->run, loop->size);
  weft_line shapes = weft_load(stage, SHAPES);
  weft_line inputs[] = {0, weft_load(stage, FLOOR), weft_load(stage, TOTAL)};
  for (int step = 0; step < loop->steps; step++) {
    int32_t *const results[] = {&measures[step][0], &measures[step][1]};
    inputs[0] = weft_morphology(stage, shapes, loop->kind, loop->neighbours, 1);
    shapes = weft_step(stage, &kernel, loop->depth, inputs, NULL, results);
    inputs[2] = shapes + 1;
  }
  if (loop->locates)
    weft_locate(stage, inputs[2], WEFT_MAXIMUM, place);
  weft_keep(stage, inputs[0], ERODED);
  weft_keep(stage, shapes, SHAPES);
  weft_keep(stage, inputs[2], TOTAL);
  CHECK(weft_execute_round(loop->run, 3));
  for (int step = 0; step < loop->steps; step++)
    step_library(loop, measures[step]);
  int32_t value;
  uint32_t x, y;
  CHECK(!freia_aipo_global_max_coord(loop->expected[TOTAL], &value, &x, &y));
  CHECK(!loop->locates || (place[0] == value && place[1] == (int32_t)x && place[2] == (int32_t)y));
}

static void draw_box(freia_data2d *image, int32_t most_rows) {
  const struct weft_size size = size_of(image);
  const int32_t x = random_within(0, size.width - 1);
  const int32_t y = random_within(0, size.height - 1);
  const int32_t rows = random_within(1, most_rows < size.height - y ? most_rows : size.height - y);
  freia_data2d box = *image;
  CHECK(!freia_common_set_wa(&box, (uint32_t)x, (uint32_t)y,
                             (uint32_t)random_within(1, size.width - x), (uint32_t)rows));
  CHECK(!freia_aipo_set_constant(&box, random_within(1, 9)));
}

static struct loop start_loop(struct weft_size size, int steps, int boxes) {
  struct loop loop = {.run = enter(), .size = size, .steps = steps, .kind = WEFT_ERODE_8C};
  loop.depth = random_below(2) ? 8 : 16;
  memcpy(loop.neighbours, freia_morpho_kernel_8c, sizeof loop.neighbours);
  for (weft_frame frame = 0; frame < FRAMES; frame++) {
    loop.inputs[frame] = make_image(loop.depth, size, 0);
    CHECK(frame == TOTAL || !freia_aipo_set_constant(loop.inputs[frame], 0));
    for (int box = 0; box < (frame == SHAPES ? boxes : boxes / 4); box++)
      draw_box(loop.inputs[frame], frame == SHAPES ? 70 : 2);
    loop.expected[frame] = clone_image(loop.inputs[frame]);
    CHECK(weft_bind(loop.run, frame, loop.inputs[frame]));
  }
  return loop;
}

static void finish_loop(const struct loop *loop) {
  weft_end_rounds(loop->run, 3);
  for (weft_frame frame = 0; frame < 2 * FRAMES; frame++) {
    freia_data2d *const expected = (frame < FRAMES ? loop->expected : loop->saved)[frame % FRAMES];
    if (!expected)
      continue;
    freia_data2d *const actual = make_image(loop->depth, loop->size, 0);
    weft_store_frame(loop->run, frame, actual);
    CHECK(weft_execute(loop->run) && same_pixels(actual, expected));
    free(actual);
    free(expected);
  }
  CHECK(weft_leave(loop->run, true));
  for (weft_frame frame = 0; frame < FRAMES; frame++)
    free(loop->inputs[frame]);
}

static void save_frame(struct loop *loop, weft_frame frame) {
  free(loop->saved[frame]);
  loop->saved[frame] = clone_image(loop->expected[frame]);
  CHECK(weft_share(loop->run, FRAMES + frame, frame));
}

/* Draws on a frame between rounds: the floor is stored in its image, and others become scratch. */
static void disturb(const struct loop *loop, weft_frame frame) {
  enum { SPARE = 2 * FRAMES };
  draw_box(loop->expected[frame], frame == FLOOR ? 1 : 40);
  struct weft_stage *const stage = weft_stage(loop->run, loop->size);
  const weft_line line = load(loop->run, stage, SPARE, loop->expected[frame]);
  if (frame == FLOOR)
    weft_store(stage, line, loop->inputs[FLOOR]);
  else
    weft_keep(stage, line, frame);
  CHECK(weft_execute(loop->run));
}

static void test_random_loops(void) {
  static const struct weft_size sizes[] = {{130, 131}, {64, 300}, {7, 2400}, {2100, 9}, {30, 30}};
  for (size_t trial = 0; trial < sampled(60); trial++) {
    DESCRIBE("trial %zu", trial);
    struct loop loop =
        start_loop(RANDOM_ITEM(sizes), random_within(1, MOST_STEPS), random_within(1, 5));
    loop.locates = random_below(10) == 0;
    loop.kind = random_below(2) ? WEFT_ERODE_8C : WEFT_ERODE_6C;
    for (int gaps = random_within(0, 8); gaps > 0; gaps--)
      loop.neighbours[random_below(9)] = 0;
    const uint32_t saving = random_below(5);
    for (int round = random_within(2, 12); round > 0; round--) {
      for (weft_frame frame = SHAPES; frame <= TOTAL; frame++)
        if (random_below(4) < saving)
          save_frame(&loop, frame);
      if (random_below(5) == 0)
        disturb(&loop, (weft_frame)random_below(3));
      if (random_below(20) == 0)
        weft_end_rounds(loop.run, 3);
      run_round(&loop);
    }
    finish_loop(&loop);
  }
}

static void test_settled_rows_are_not_made(void) {
  const struct loop loop = start_loop((struct weft_size){50, 1000}, 8, 1);
  run_round(&loop);
  const long first_round = atomic_exchange(&rows_made, 0);
  for (int round = 0; round < 7; round++)
    run_round(&loop);
  CHECK(atomic_exchange(&rows_made, 0) < first_round);
  run_round(&loop);
  CHECK(rows_made == 0);
  finish_loop(&loop);
}

int main(int argc, char **argv) {
  static const struct test tests[] = {TEST(random_loops), TEST(settled_rows_are_not_made)};
  return run_tests(tests, COUNT(tests), argc, argv);
}

#endif
