/* hmax [FRAMES [PICTURE [LAYERS]]]
 *
 * Computes the layers of a PGM or PNG picture, or of a synthetic one, FRAMES times. Prints their
 * digests, and on stderr the median time of a frame. The file LAYERS gets the floats of S1 and then
 * of C1, scale by scale. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "hmax.h"

#include <freia.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_FRAMES = 1000000 };

static _Noreturn void fail(const char *problem, const char *subject) {
  fprintf(stderr, "hmax: %s%s\n", problem, subject);
  exit(2);
}

static void *allocate(size_t count, size_t size) {
  void *const memory = calloc(count, size);
  if (!memory)
    fail("out of memory", "");
  return memory;
}

/* ---- Pictures ---- */

static struct picture blank_picture(int width, int height) {
  return (struct picture){width, height, allocate((size_t)width * (size_t)height, sizeof(float))};
}

/* Rings, which have every orientation, and get finer outwards. */
static struct picture synthetic_picture(void) {
  const struct picture picture = blank_picture(EDGE, EDGE);
  for (int i = 0; i < EDGE * EDGE; i++) {
    const int x = i % EDGE - EDGE / 3, y = i / EDGE - EDGE / 2;
    picture.pixels[i] = (float)abs((x * x + y * y) * 64 / EDGE % 510 - 255);
  }
  return picture;
}

static struct picture read_picture(const char *path) {
  freia_dataio input;
  if (setenv("FREIA_IN0", path, 1) != 0 || freia_common_open_input(&input, 0) != FREIA_OK)
    fail("cannot read ", path);
  freia_data2d *const image =
      freia_common_create_data(input.framebpp, input.framewidth, input.frameheight);
  if (!image || freia_common_rx_image(image, &input) != FREIA_OK)
    fail("cannot read ", path);
  const struct picture picture = blank_picture((int)image->width, (int)image->height);
  float *pixel = picture.pixels;
  for (int y = 0; y < picture.height; y++)
    for (int x = 0; x < picture.width; x++)
      *pixel++ = (float)freia_common_get(image, x, y);
  freia_common_destruct_data(image);
  freia_common_close_input(&input);
  return picture;
}

/* ---- Filters ---- */

static double gabor_at(int u, int v, int orientation) {
  const double pi = acos(-1), aspect = 0.3, wavelength = 5.6410, sigma = 4.5128;
  if (4 * (u * u + v * v) > SIDE * SIDE)
    return 0;
  const double theta = orientation * pi / ORIENTATIONS;
  const double x = u * cos(theta) - v * sin(theta), y = u * sin(theta) + v * cos(theta);
  return exp(-(x * x + aspect * aspect * y * y) / (2 * sigma * sigma)) *
         cos(2 * pi * x / wavelength);
}

/* Its mean is 0, and its sum of squares 1. */
static void make_filter(struct filters *filters, int orientation) {
  double weights[SIDE * SIDE], mean = 0, squares = 0;
  for (int i = 0; i < SIDE * SIDE; i++) {
    weights[i] = gabor_at(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, orientation);
    mean += weights[i] / (SIDE * SIDE);
  }
  for (int i = 0; i < SIDE * SIDE; i++)
    squares += (weights[i] - mean) * (weights[i] - mean);
  for (int i = 0; i < SIDE * SIDE; i++)
    filters->weights[i / SIDE][orientation][i % SIDE] =
        (float)((weights[i] - mean) / sqrt(squares));
}

/* ---- Layers ---- */

/* All the scales of a layer, one after another. */
struct layer {
  float *values;
  size_t count;
};

static struct layer make_layer(float *scales[], int scale_count, int (*edge_of)(int)) {
  size_t starts[SCALES + 1] = {0};
  for (int scale = 0; scale < scale_count; scale++)
    starts[scale + 1] = starts[scale] + (size_t)(edge_of(scale) * edge_of(scale) * ORIENTATIONS);
  float *const values = allocate(starts[scale_count], sizeof *values);
  for (int scale = 0; scale < scale_count; scale++)
    scales[scale] = values + starts[scale];
  return (struct layer){values, starts[scale_count]};
}

/* FNV-1a */
static uint64_t digest(struct layer layer) {
  const unsigned char *const bytes = (const unsigned char *)layer.values;
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < layer.count * sizeof(float); i++)
    hash = (hash ^ bytes[i]) * 0x100000001b3;
  return hash;
}

static void write_layers(const char *path, struct layer s1, struct layer c1) {
  FILE *const file = fopen(path, "wb");
  if (!file || fwrite(s1.values, sizeof(float), s1.count, file) != s1.count ||
      fwrite(c1.values, sizeof(float), c1.count, file) != c1.count || fclose(file) != 0)
    fail("cannot write ", path);
}

/* ---- Frames ---- */

static size_t frame_count(const char *text) {
  char *end;
  const long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > MOST_FRAMES)
    fail("FRAMES must be from 1 to a million, not ", text);
  return (size_t)count;
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *a, const void *b) {
  const double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

int main(int argc, char **argv) {
  if (argc > 4)
    fail("usage: hmax [FRAMES [PICTURE [LAYERS]]]", "");
  const size_t frames = argc > 1 ? frame_count(argv[1]) : 1;
  const struct picture picture = argc > 2 ? read_picture(argv[2]) : synthetic_picture();
  struct filters filters = {0};
  for (int orientation = 0; orientation < ORIENTATIONS; orientation++)
    make_filter(&filters, orientation);
  struct layers layers;
  const struct layer s1 = make_layer(layers.s1, SCALES, s1_edge);
  const struct layer c1 = make_layer(layers.c1, SCALES - 1, c1_edge);

  double *const times = allocate(frames, sizeof *times);
  for (size_t frame = 0; frame < frames; frame++) {
    const double start = milliseconds();
    memset(c1.values, 0, c1.count * sizeof(float));
    compute_layers(&picture, &filters, &layers);
    times[frame] = milliseconds() - start;
  }

  printf("S1 %016" PRIx64 "\nC1 %016" PRIx64 "\n", digest(s1), digest(c1));
  qsort(times, frames, sizeof *times, compare_times);
  fprintf(stderr, "%.3f ms a frame\n", times[frames / 2]);
  if (argc > 3)
    write_layers(argv[3], s1, c1);
  free(times);
  free(c1.values);
  free(s1.values);
  free(picture.pixels);
  return 0;
}
