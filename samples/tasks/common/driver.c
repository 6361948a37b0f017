#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "driver.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_STEPS = 5, MOST_STEPS = 1000000 };

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  return hash ^ hash >> 32;
}

static uint64_t digest(struct bytes bytes) {
  const unsigned char *next = bytes.start, *end = next + bytes.size;
  uint64_t hash = 1, words[2];
  for (; (size_t)(end - next) >= sizeof words; next += sizeof words) {
    memcpy(words, next, sizeof words);
    hash = mix(hash, mix(1, words[0]) + words[1]);
  }
  while (next < end)
    hash = mix(hash, *next++);
  return hash;
}

void draw_frame(float *frame, int rows, int columns, int step) {
  for (int plane = 0; plane < 3; plane++)
    for (int column = 0; column < columns; column++) {
      const int x = column + 3 * step;
      const int ground = 12 * plane + 5 * (step % 8) + 60 * column / columns;
      for (int row = 0; row < rows; row++) {
        const int y = row + step;
        const uint64_t patch = mix(x / 61 * 3 + plane, (uint64_t)((y + x / 4) / 47) << 32);
        const uint64_t noise = mix(patch + step, (uint64_t)x << 32 | y);
        *frame++ = (float)(ground + (patch >> 58) + (noise >> 61)) / 200;
      }
    }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double timed_step(const struct model *model) {
  const double start = now();
  for (int call = 0; call < model->calls_per_step; call++)
    model->step();
  return (now() - start) / model->calls_per_step;
}

static int compare(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof *values, compare);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool record(struct bytes bytes, FILE *file) {
  return fwrite(bytes.start, bytes.size, 1, file) == 1;
}

/* False if the recording could not be written. */
static bool run(const struct model *model, int steps, FILE *recording) {
  static double seconds[MOST_STEPS];
  model->initialize();
  for (int step = 0; step < steps; step++) {
    model->set_inputs(step);
    seconds[step] = timed_step(model);
    printf("step %d: outputs %016" PRIx64 " signals %016" PRIx64 " state %016" PRIx64 "\n", step,
           digest(model->outputs), digest(model->signals), digest(model->state));
    if (recording && !(record(model->inputs, recording) && record(model->outputs, recording)))
      return false;
  }
  /* The first step pays for the first touch of each page. */
  const int cold = steps > 1;
  fprintf(stderr, "median step: %.6g ms\n", median(seconds + cold, steps - cold) * 1e3);
  return true;
}

static bool run_recorded(const struct model *model, int steps, const char *path) {
  FILE *recording = fopen(path, "wb");
  if (!recording)
    return false;
  const bool written = run(model, steps, recording);
  return fclose(recording) == 0 && written;
}

int drive(const struct model *model, int argc, char **argv) {
  char *rest = NULL;
  const long steps = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_STEPS;
  if (argc > 3 || (rest && *rest) || steps < 1 || steps > MOST_STEPS) {
    fprintf(stderr, "usage: %s [STEPS [RECORDING]], with 1 to %d steps\n", argv[0], MOST_STEPS);
    return 2;
  }
  if (argc < 3)
    return !run(model, (int)steps, NULL);
  if (run_recorded(model, (int)steps, argv[2]))
    return 0;
  perror(argv[2]);
  return 1;
}
