/* How much memory stages take, and what happens without it. Sanitizers would distort both. */
#include "tests/runtime/support.h"

#include <errno.h>
#include <sys/resource.h>

static struct rusage usage(void) {
  struct rusage now;
  CHECK(getrusage(RUSAGE_SELF, &now) == 0);
  return now;
}

static bool open_in_place(const freia_data2d *image, bool through_frame) {
  struct weft_run *const run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(image));
  weft_line line = load(run, stage, 0, image);
  line = weft_morphology(stage, line, WEFT_ERODE_8C, freia_morpho_kernel_8c, 5);
  line = weft_morphology(stage, line, WEFT_DILATE_8C, freia_morpho_kernel_8c, 5);
  weft_store(stage, line, image);
  if (through_frame)
    weft_keep(stage, line, 1);
  return weft_leave(run, weft_execute(run));
}

static void test_memory_does_not_grow_with_height(void) {
  freia_data2d *const image = make_image(8, (struct weft_size){500, 60000}, 0);
  const long kilobytes = usage().ru_maxrss;
  CHECK(open_in_place(image, false));
  CHECK(usage().ru_maxrss - kilobytes < (long)image_bytes(image) / 1024 / 4);
  free(image);
}

static void test_steady_state_has_no_page_faults(void) {
  enum { RUNS = 50 };
  freia_data2d *const image = make_image(8, (struct weft_size){1000, 500}, 0);
  CHECK(open_in_place(image, true));
  const long faults = usage().ru_minflt;
  for (int run = 0; run < RUNS; run++)
    CHECK(open_in_place(image, true));
  CHECK(usage().ru_minflt - faults < RUNS);
  free(image);
}

static void test_without_memory_nothing_is_stored(void) {
  freia_data2d *const image = make_image(8, (struct weft_size){3000, 1000}, 0);
  freia_data2d *const original = clone_image(image);
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max}) == 0);
  errno = EDOM;
  CHECK(!open_in_place(image, true));
  CHECK(errno == EDOM && same_pixels(image, original));
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
  CHECK(open_in_place(image, true) && !same_pixels(image, original));
  free(image);
  free(original);
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(memory_does_not_grow_with_height),
      TEST(steady_state_has_no_page_faults),
      TEST(without_memory_nothing_is_stored),
  };
  return run_tests(tests, COUNT(tests), argc, argv);
}
