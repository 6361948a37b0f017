/* Image programs for cases that random ones do not reach. Each is run as a region, and prints a
 * digest of all that it leaves behind.
 *
 *     image_scenarios NAME WIDTH HEIGHT DEPTH [again|meanwhile] */
#include <freia.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int32_t SQUARE[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
static const int32_t RISING[9] = {0, 0, 1, 0, 1, 0, 1, 0, 0};

struct scene {
  freia_data2d *in, *out, *other;
  int32_t value;
  uint32_t x, y;
};

static freia_data2d *create_like(const freia_data2d *image) {
  return freia_common_create_data(image->bpp, image->widthWa, image->heightWa);
}

/* Two passes, with a created image and a scalar among the results. */
static void gradient(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  int32_t least;
  freia_data2d *const made = create_like(in);
  freia_aipo_erode_8c(made, in, SQUARE);
  freia_aipo_sub(made, in, made);
  freia_aipo_global_min(in, &least);
  freia_aipo_add_const(made, made, least);
  freia_aipo_xor(out, out, made);
  freia_aipo_global_max_coord(made, &scene->value, &scene->x, &scene->y);
  scene->other = made;
}

static void measure(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  int32_t volume;
  (void)out;
  freia_aipo_global_vol(in, &volume);
  scene->value += volume;
}

/* Windows that fit no tile, and many steps that do not collapse. */
static void far(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  freia_data2d *const line = create_like(in);
  freia_cipo_dilate(out, in, 8, 70);
  freia_aipo_copy(line, in);
  for (int step = 0; step < 45; step++)
    freia_aipo_erode_8c(line, line, RISING);
  freia_aipo_xor(out, out, line);
  freia_cipo_erode(line, in, 6, 30);
  freia_aipo_add(out, out, line);
  freia_aipo_global_vol(out, &scene->value);
  freia_common_destruct_data(line);
}

/* The flood starts in one corner. */
static void flood(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  freia_aipo_inf(out, out, in);
  freia_cipo_geodesic_reconstruct_dilate(out, in, 4);
  freia_aipo_global_vol(out, &scene->value);
}

/* To the corner. */
static void distance(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  freia_data2d *const rest = create_like(in);
  freia_aipo_threshold(rest, out, 0, 0, true);
  freia_aipo_inf_const(rest, rest, 1);
  freia_aipo_copy(out, rest);
  do {
    freia_aipo_erode_8c(rest, rest, SQUARE);
    freia_aipo_add(out, out, rest);
    freia_aipo_global_vol(rest, &scene->value);
  } while (scene->value != 0);
  freia_common_destruct_data(rest);
}

static void convolve(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  static const int32_t wide[35] = {1, 2, 3, [17] = -40, [34] = 9};
  static const int32_t huge[9] = {INT32_MAX, INT32_MIN, 7, INT32_MAX, 1, 0, -5, INT32_MAX, 3};
  freia_aipo_convolution(out, in, wide, 35, 1);
  freia_aipo_convolution(out, out, wide, 5, 7);
  freia_aipo_convolution(out, out, huge, 3, 3);
  freia_aipo_global_min_coord(out, &scene->value, &scene->x, &scene->y);
}

/* More measures than libweft has room for at once, in a loop that has to stay. */
static void count(struct scene *scene, const freia_data2d *in, freia_data2d *out) {
  int32_t greatest = 0, sum = 0;
  for (uint32_t step = 0; step < 600 + in->widthWa; step++) {
    freia_aipo_add(out, out, in);
    freia_aipo_global_max(out, &greatest);
    sum += greatest;
  }
  scene->value = sum;
}

static const struct scenario {
  const char *name;
  void (*run)(struct scene *scene, const freia_data2d *in, freia_data2d *out);
} SCENARIOS[] = {{"gradient", gradient}, {"measure", measure},   {"far", far},    {"flood", flood},
                 {"distance", distance}, {"convolve", convolve}, {"count", count}};

/* Noise, cut by walls into one corridor that winds down the image. */
static void paint(struct scene *scene) {
  const int32_t width = (int32_t)scene->in->widthWa, height = (int32_t)scene->in->heightWa;
  uint32_t state = 1;
  for (int32_t y = 0; y < height; y++)
    for (int32_t x = 0; x < width; x++) {
      state = state * 1664525 + 1013904223;
      const bool is_wall = y % 20 == 19 && x != (y / 20 % 2 ? 0 : width - 1);
      freia_common_set(scene->in, x, y, is_wall ? 0 : 9 + (int32_t)(state >> 17) % 240);
    }
  freia_common_set(scene->out, 0, 0, 200);
}

static uint64_t digest(const freia_data2d *image) {
  uint64_t hash = 0;
  for (size_t index = 0; image && index < (size_t)image->width * image->height * image->bpp / 8;
       index++)
    hash =
        (hash ^ hash >> 29 ^ ((const unsigned char *)image->raw)[index]) * 0x9E3779B97F4A7C15U + 1;
  return hash;
}

static void *play(void *words) {
  char **const argv = words;
  const uint32_t width = strtoul(argv[2], NULL, 10), height = strtoul(argv[3], NULL, 10);
  struct scene scene = {.in = freia_common_create_data(strtoul(argv[4], NULL, 10), width, height)};
  scene.out = create_like(scene.in);
  paint(&scene);
  for (size_t index = 0; index < sizeof SCENARIOS / sizeof *SCENARIOS; index++)
    if (strcmp(argv[1], SCENARIOS[index].name) == 0)
      SCENARIOS[index].run(&scene, scene.in, scene.out);
  printf("%lx %lx %d %u %u\n", digest(scene.out), digest(scene.other), scene.value, scene.x,
         scene.y);
  freia_common_destruct_data(scene.in);
  freia_common_destruct_data(scene.out);
  freia_common_destruct_data(scene.other);
  return NULL;
}

/* A fifth argument asks for a second run: after the first, or on another thread. */
int main(int argc, char **argv) {
  const char *const repeat = argc > 5 ? argv[5] : "";
  const bool has_thread = strcmp(repeat, "meanwhile") == 0;
  pthread_t second;
  if (argc < 5 || (has_thread && pthread_create(&second, NULL, play, argv)))
    return 2;
  play(argv);
  if (strcmp(repeat, "again") == 0)
    play(argv);
  return has_thread && pthread_join(second, NULL);
}
