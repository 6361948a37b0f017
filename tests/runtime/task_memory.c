/* Extents and scratch memory. */
#include "tests/runtime/tasks_support.h"

#include <limits.h>
#include <sys/resource.h>

static char memory[100];

static bool claim(const struct weft_extent *extents, size_t count) {
  struct weft_run *const run = enter();
  return weft_leave(run, weft_claim_extents(run, extents, count));
}

static bool collide(const struct weft_extent *first, const struct weft_extent *second) {
  if (first->group == second->group || !(first->is_written || second->is_written))
    return false;
  const long distance = (const char *)first->base - (const char *)second->base;
  for (long offset = first->offsets.low; offset <= first->offsets.high; offset++)
    if (weft_lies_in(weft_only(offset + distance), second->offsets))
      return true;
  return false;
}

static void test_random_extents(void) {
  for (int trial = 0; trial < 50000; trial++) {
    struct weft_extent extents[11];
    const size_t count = random_below(COUNT(extents) + 1);
    const int groups = random_within(1, 4), longest = random_within(1, 30);
    bool are_apart = true;
    for (size_t index = 0; index < count; index++) {
      const long low = random_within(-9, 9);
      extents[index] = (struct weft_extent){"x",
                                            random_within(1, groups),
                                            random_below(3) == 0,
                                            memory + random_below(sizeof memory),
                                            {low, low + random_within(-2, longest)}};
      for (size_t other = 0; other < index; other++)
        are_apart &= !collide(&extents[index], &extents[other]);
    }
    DESCRIBE("trial %d", trial);
    CHECK(claim(extents, count) == are_apart);
  }
}

static bool is_apart_from_output(const void *base, struct weft_range offsets) {
  const struct weft_extent extents[] = {{"input", 0, false, base, offsets},
                                        {"output", 1, true, memory, {0, 9}}};
  return claim(extents, COUNT(extents));
}

static void test_extreme_extents(void) {
  CHECK(!is_apart_from_output(memory + 50, WEFT_ALL) && !is_apart_from_output(NULL, WEFT_ALL));
  CHECK(!is_apart_from_output(memory + 50, (struct weft_range){LONG_MIN, LONG_MIN + 1}));
  CHECK(is_apart_from_output(memory + 10, (struct weft_range){0, LONG_MAX}));
  CHECK(is_apart_from_output(memory, WEFT_NONE));
  CHECK(is_apart_from_output(NULL, (struct weft_range){0, 99}));
}

/* Comparing all pairs would take minutes. */
static void test_many_extents(void) {
  enum { MANY = 1 << 18 };
  struct weft_extent *const extents = calloc(MANY, sizeof *extents);
  CHECK(extents);
  for (int index = 0; index < MANY; index++)
    extents[index] = (struct weft_extent){"x", index, true, memory, weft_only(index * 77 % MANY)};
  CHECK(claim(extents, MANY));
  extents[0].offsets = weft_only(MANY - 1);
  CHECK(!claim(extents, MANY));
  free(extents);
}

static void test_scratch_is_aligned_and_apart(void) {
  for (int trial = 0; trial < 5; trial++) {
    struct weft_run *const run = enter();
    unsigned char *buffers[200];
    size_t sizes[COUNT(buffers)];
    for (size_t index = 0; index < COUNT(buffers); index++) {
      sizes[index] = random_below(1U << random_below(19));
      buffers[index] = weft_scratch(run, sizes[index]);
      CHECK(buffers[index] && (uintptr_t)buffers[index] % 64 == 0);
      memset(buffers[index], (int)index, sizes[index]);
    }
    for (size_t index = 0; index < COUNT(buffers); index++)
      for (size_t offset = 0; offset < sizes[index]; offset++)
        CHECK(buffers[index][offset] == index);
    CHECK(!weft_scratch(run, SIZE_MAX) && !weft_scratch(run, SIZE_MAX - 5000));
    weft_leave(run, false);
  }
}

static void touch_scratch(struct weft_run *run, size_t size) {
  volatile char *const bytes = weft_scratch(run, size);
  CHECK(bytes);
  for (size_t offset = 0; offset < size; offset += 1 << 20)
    bytes[offset] = 1;
}

static void run_inner_region(void *context, void *part, long first, long end) {
  (void)context, (void)part, (void)first, (void)end;
  struct weft_run *const run = enter();
  touch_scratch(run, 5 << 20);
  weft_leave(run, true);
}

/* Its scratch is beyond the heap's usual bounds, both in bytes and in blocks. */
static void step(void) {
  struct weft_run *const run = enter();
  for (int index = 0; index < 100; index++)
    touch_scratch(run, index < 3 ? 100 << 20 : 200 << 10);
  run_inner_region(NULL, NULL, 0, 0);
  weft_leave(run, true);
  CHECK(run_loop(&(struct weft_piece){"inner", run_inner_region, NULL}, 1,
                 &(struct weft_load){1, SECOND, 0, 1 << 20}, NULL));
}

static long page_faults(void) {
  struct rusage usage;
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
  return usage.ru_minflt;
}

/* Sanitizers would distort it. */
static void test_steps_take_no_page_faults(void) {
  enum { STEPS = 20 };
  step();
  const long faults = page_faults();
  for (int turn = 0; turn < STEPS; turn++)
    step();
  CHECK(page_faults() - faults < STEPS);
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(random_extents),
      TEST(extreme_extents),
      TEST(many_extents),
      TEST(scratch_is_aligned_and_apart),
      TEST(steps_take_no_page_faults),
  };
  return run_tests(tests, COUNT(tests), argc, argv);
}
