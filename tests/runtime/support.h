/* What the runtime's test programs share. They use no test library, so that they cross-compile. */
#ifndef WEFT_TESTS_RUNTIME_SUPPORT_H
#define WEFT_TESTS_RUNTIME_SUPPORT_H

#include <freia.h>
#include <stdlib.h>
#include <string.h>
#include <weft/stage.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

static _Thread_local char situation[200]; /* printed with a failure */
#define DESCRIBE(...) snprintf(situation, sizeof situation, __VA_ARGS__)

static inline void check(bool holds, const char *text, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s %s\n", file, line, text, situation);
  abort();
}

struct test {
  const char *name;
  void (*run)(void);
};

#define TEST(name) {#name, test_##name}

/* Runs the tests that the arguments name, or all. */
static inline int run_tests(const struct test *tests, size_t count, int argc, char **argv) {
  int ran = 0;
  for (const struct test *test = tests; test < tests + count; test++) {
    bool named = argc == 1;
    for (int index = 1; index < argc; index++)
      named |= strcmp(argv[index], test->name) == 0;
    if (named) {
      test->run();
      ran++;
    }
  }
  CHECK(ran >= argc - 1);
  return 0;
}

/* `make test` takes a quarter of the trials of a slow test. */
static inline size_t sampled(size_t every) {
  return getenv("EVERY_CASE") ? every : every / 4;
}

static _Thread_local uint64_t random_state = 1;

static inline uint32_t random_below(uint32_t limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(random_state >> 32) % limit;
}

static inline int32_t random_within(int32_t least, int32_t greatest) {
  return least + (int32_t)random_below((uint32_t)(greatest - least + 1));
}

#define RANDOM_ITEM(array) (array)[random_below(COUNT(array))]

static inline struct weft_run *enter(void) {
  static struct weft_region region = {.name = "weft_test"};
  struct weft_run *const run = weft_enter(&region, "test.c", 1, NULL);
  CHECK(run);
  return run;
}

static inline void execute_and_leave(struct weft_run *run) {
  CHECK(weft_leave(run, weft_execute(run)));
}

static inline struct weft_size size_of(const freia_data2d *image) {
  return (struct weft_size){(int32_t)image->widthWa, (int32_t)image->heightWa};
}

static inline weft_line load(struct weft_run *run, struct weft_stage *stage, weft_frame frame,
                             const freia_data2d *image) {
  CHECK(weft_bind(run, frame, image));
  return weft_load(stage, frame);
}

static inline size_t image_bytes(const freia_data2d *image) {
  return (size_t)image->width * image->height * (image->bpp / 8);
}

/* Noise at an odd address, ending with its allocation, and with `margin` pixels round its area. */
static inline freia_data2d *make_image(uint32_t depth, struct weft_size size, uint32_t margin) {
  const uint32_t width = (uint32_t)size.width + 2 * margin;
  const uint32_t height = (uint32_t)size.height + 2 * margin;
  const size_t bytes = (size_t)width * height * (depth / 8);
  const size_t header = sizeof(freia_data2d) + height * sizeof(freia_ptr) + 1;
  freia_data2d *const image = malloc(header + bytes);
  CHECK(image);
  unsigned char *const pixels = (unsigned char *)image + header;
  for (size_t index = 0; index < bytes; index++)
    pixels[index] = (unsigned char)random_below(256);
  CHECK(!freia_common_init_data(image, pixels, (freia_ptr *)(image + 1), depth, width, height));
  CHECK(!freia_common_set_wa(image, margin, margin, (uint32_t)size.width, (uint32_t)size.height));
  return image;
}

/* The same pixels, margin included. */
static inline freia_data2d *clone_image(const freia_data2d *image) {
  freia_data2d *const clone = make_image(image->bpp, size_of(image), image->xStartWa);
  memcpy(clone->raw, image->raw, image_bytes(image));
  return clone;
}

static inline bool same_pixels(const freia_data2d *first, const freia_data2d *second) {
  return memcmp(first->raw, second->raw, image_bytes(first)) == 0;
}

#endif
