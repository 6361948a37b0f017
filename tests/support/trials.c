/* Runs a suite's programs on inputs that follow from each trial's number, and prints digests.
 *
 *     trials FIRST COUNT 8|16|mixed [PROGRAM]
 *
 * Any 28 trials in a row have every size at both depths, and any 112 have those in every layout.
 * With TRIALS_MARGIN=N, every image is N pixels wider and higher. */
#include "tests/support/trials.h"

#include "tests/runtime/support.h"

#include <unistd.h>

enum { IMAGE_COUNT = 8, SECONDS_LIMIT = 30 };

static const char *const IMAGE_NAMES[IMAGE_COUNT] = {"a", "b", "c",         "d",
                                                     "x", "y", "reference", "scores"};

static const struct weft_size SIZES[] = {{1, 1},   {1, 9},   {2, 2},    {2, 13},   {15, 4},
                                         {17, 1},  {17, 19}, {33, 3},   {33, 101}, {64, 6},
                                         {531, 9}, {129, 1}, {131, 11}, {200, 7}};

enum layout { CREATED, UNALIGNED, AREAS, OVERLAPPING, LAYOUT_COUNT };
static const char *const LAYOUT_NAMES[] = {"created", "unaligned", "areas", "overlapping"};

/* ---- Pictures ---- */

enum picture { NOISE, SPECKLES, PLATEAUS, BLOBS, SPIRAL, CORNERS, FLAT };

struct painter {
  enum picture picture;
  struct weft_size size;
  int32_t levels[5];
  int32_t scale;
};

static int32_t least(int32_t first, int32_t second) {
  return first < second ? first : second;
}

/* Square rings, each broken and joined to the next at its first corner: one long corridor. */
static bool is_on_spiral(struct weft_size size, int32_t x, int32_t y) {
  const int32_t ring = least(least(x, size.width - 1 - x), least(y, size.height - 1 - y));
  return (ring % 2 == 0) != (x == ring && y == ring + 1);
}

static int32_t paint(const struct painter *painter, int32_t x, int32_t y) {
  const int32_t *const levels = painter->levels, scale = painter->scale;
  const struct weft_size size = painter->size;
  const int32_t across = x % (4 * scale) - 2 * scale, down = y % (3 * scale) - scale;
  switch (painter->picture) {
  case NOISE:
    return (int32_t)random_below(1 << 16);
  case SPECKLES:
    return levels[random_below(12) ? 0 : random_below(5)];
  case PLATEAUS:
    return levels[(x / scale * 3 + y / scale * (x / scale + 1)) % 5];
  case BLOBS:
    return levels[0] + 120 - least(120, 3 * (across * across + down * down));
  case SPIRAL:
    return levels[is_on_spiral(size, x, y)];
  case CORNERS:
    return levels[(x == 0 || x == size.width - 1) && (y == 0 || y == size.height - 1)];
  default:
    return levels[0];
  }
}

static int32_t random_level(uint32_t depth) {
  static const int32_t edges[] = {0, 0, 1, -1, 127, 128, 255, 256, INT16_MIN, INT16_MAX};
  if (random_below(3) == 0)
    return RANDOM_ITEM(edges);
  return depth == 16 && random_below(2) ? random_within(INT16_MIN, INT16_MAX)
                                        : random_within(0, 255);
}

static void fill(freia_data2d *image) {
  static const enum picture pictures[] = {NOISE,    NOISE,   NOISE, NOISE,    SPECKLES,
                                          SPECKLES, BLOBS,   BLOBS, PLATEAUS, PLATEAUS,
                                          SPIRAL,   CORNERS, FLAT};
  struct painter painter = {.picture = RANDOM_ITEM(pictures), .size = size_of(image)};
  painter.scale = random_within(2, 7);
  for (size_t index = 0; index < COUNT(painter.levels); index++)
    painter.levels[index] = random_level(image->bpp);
  for (int32_t y = 0; y < painter.size.height; y++)
    for (int32_t x = 0; x < painter.size.width; x++)
      freia_common_set(image, x, y, paint(&painter, x, y));
}

static freia_data2d *make_picture(uint32_t depth, struct weft_size size, enum layout layout) {
  freia_data2d *const image =
      layout == CREATED ? freia_common_create_data(depth, size.width, size.height)
                        : make_image(depth, size, layout == UNALIGNED ? 0 : 1 + random_below(3));
  CHECK(image);
  fill(image);
  return image;
}

/* ---- Scalars ---- */

static int32_t random_constant(void) {
  static const int32_t edges[] = {0,      1,      -1,        2,        3,     7,     -7,
                                  127,    128,    254,       255,      256,   -255,  -256,
                                  32767,  32768,  -32768,    -32769,   65535, 65536, -65535,
                                  -65536, 100000, INT32_MAX, INT32_MIN};
  return random_below(2) ? RANDOM_ITEM(edges) : random_within(-20, 260);
}

static void choose_kernel(int32_t kernel[9]) {
  static const uint32_t shapes[] = {0777, 0272, 0070, 0222, 0421, 0124, 0030, 0066, 0020, 0757, 0};
  const uint32_t mask = random_below(2) ? RANDOM_ITEM(shapes) : random_below(01000);
  for (int index = 0; index < 9; index++)
    kernel[index] = mask >> index & 1 ? (random_below(4) ? 1 : -256) : 0;
}

static void choose_scalars(struct given *given) {
  static const int32_t weight_limits[] = {1, 3, 100, 70000};
  for (size_t index = 0; index < COUNT(given->constants); index++)
    given->constants[index] = random_constant();
  for (int index = 0; index < 2; index++) {
    given->counts[index] = random_below(random_below(4) ? 4 : 20);
    given->connexities[index] = 4 + 2 * random_within(0, 2);
    given->flags[index] = random_below(2);
    given->sides[index] = 1 + 2 * random_below(4);
    choose_kernel(given->kernels[index]);
  }
  const int32_t limit = RANDOM_ITEM(weight_limits), lowest = random_below(2) ? 0 : -limit;
  for (size_t index = 0; index < COUNT(given->weights); index++)
    given->weights[index] = random_within(lowest, limit);
  given->horizon = random_below(3);
}

/* ---- Trials ---- */

static uint64_t digest(const void *memory, size_t size) {
  uint64_t hash = 0;
  for (size_t index = 0; index < size; index++)
    hash = (hash ^ hash >> 29 ^ ((const unsigned char *)memory)[index]) * 0x9E3779B97F4A7C15U + 1;
  return hash;
}

static void report(freia_data2d *const *images, const struct found *found) {
  for (int index = 0; index < IMAGE_COUNT; index++)
    printf(" %s=%lx", IMAGE_NAMES[index], digest(images[index]->raw, image_bytes(images[index])));
  printf(" status=%d", found->status);
  for (size_t index = 0; index < COUNT(found->values); index++)
    printf(" values[%zu]=%d naturals[%zu]=%u", index, found->values[index], index,
           found->naturals[index]);
  printf("\n");
}

/* The image itself, or a view that is up to a pixel away. */
static freia_data2d *overlapping(freia_data2d *image, freia_data2d *view) {
  *view = *image;
  view->xStartWa += random_within(-1, 1);
  view->yStartWa += random_within(-1, 1);
  return random_below(3) ? view : image;
}

static struct weft_size size_of_trial(uint64_t number) {
  const char *const setting = getenv("TRIALS_MARGIN");
  const int32_t margin = setting ? (int32_t)strtol(setting, NULL, 10) : 0;
  const struct weft_size size = SIZES[number / 2 % COUNT(SIZES)];
  return (struct weft_size){size.width + margin, size.height + margin};
}

static void run_trial(const struct program *program, uint64_t number, uint32_t only_depth) {
  random_state = digest(&number, sizeof number);
  const uint32_t depth = only_depth ? only_depth : 8U << number % 2;
  const uint32_t other_depth = only_depth || random_below(4) == 0 ? depth : 24 - depth;
  const struct weft_size size = size_of_trial(number);
  enum layout layout = (number / 2 / COUNT(SIZES) + number / 2 % COUNT(SIZES)) % LAYOUT_COUNT;
  layout = layout == OVERLAPPING && !program->takes_overlap ? AREAS : layout;
  printf("%s, trial %lu, %dx%d at %u bits, %s:", program->name, number, size.width, size.height,
         depth, LAYOUT_NAMES[layout]);

  struct given given;
  choose_scalars(&given);
  freia_data2d *images[IMAGE_COUNT], view;
  for (int index = 0; index < 6; index++)
    images[index] = make_picture(index < 4 ? depth : other_depth, size, layout);
  const int32_t rim = 2 * (int32_t)given.horizon;
  images[6] = given.reference =
      make_picture(depth, (struct weft_size){size.width + rim, size.height + rim}, layout);
  images[7] = given.scores = make_picture(depth, (struct weft_size){rim + 1, rim + 1}, layout);

  struct found found = {FREIA_OK, {1, 2, 3, 4}, {5, 6, 7, 8}};
  alarm(SECONDS_LIMIT);
  program->run(images[0], layout == OVERLAPPING ? overlapping(images[0], &view) : images[1],
               images[2], images[3], images[4], images[5], &given, &found);
  report(images, &found);
  for (int index = 0; index < IMAGE_COUNT; index++)
    if (layout == CREATED)
      freia_common_destruct_data(images[index]);
    else
      free(images[index]);
}

int main(int argc, char **argv) {
  CHECK(argc == 4 || argc == 5);
  const uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
  for (const struct program *program = programs; program->name; program++)
    if (argc == 4 || strcmp(argv[4], program->name) == 0)
      for (uint64_t number = first; number < first + count; number++)
        run_trial(program, number, (uint32_t)strtoul(argv[3], NULL, 10));
  return 0;
}
