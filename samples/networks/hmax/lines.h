/* The work on one line, which both programs share: scaling, filtering and pooling. */
#ifndef LINES_H
#define LINES_H

#include "hmax.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* A line of pixels is followed by so many finite numbers, which do not count. */
enum { PADDING = LANES };

static inline float larger(float a, float b) {
  return a > b ? a : b;
}

/* ---- Scaling ---- */

/* A point between two pixels. */
struct tap {
  int before, after;
  float weight; /* of the one after */
};

static inline struct tap tap_at(int index, float pitch, int size) {
  const float place = larger(((float)index + 0.5F) * pitch - 0.5F, 0);
  const int before = (int)place;
  return (struct tap){before, before + (before + 1 < size), place - (float)before};
}

static inline float blend(float before, float after, float weight) {
  return before + (after - before) * weight;
}

/* Samples the picture bilinearly. */
static inline void scale_line(const struct picture *picture, int edge, int row, float *line) {
  const int width = picture->width;
  const struct tap y = tap_at(row, (float)picture->height / (float)edge, picture->height);
  const float *const above = picture->pixels + (ptrdiff_t)y.before * width;
  const float *const below = picture->pixels + (ptrdiff_t)y.after * width;
  const float pitch = (float)width / (float)edge;
  for (int column = 0; column < edge; column++) {
    const struct tap x = tap_at(column, pitch, width);
    line[column] = blend(blend(above[x.before], above[x.after], x.weight),
                         blend(below[x.before], below[x.after], x.weight), y.weight);
  }
}

/* ---- S1 ---- */

/* The sums of squares of `count` patches, and of a few more that do not count. */
static inline void measure_patches(const float *const lines[SIDE], int count, float *energies) {
  for (int column = 0; column < count + BORDER; column += LANES) {
    float sums[LANES] = {0};
#pragma GCC unroll 11
    for (int v = 0; v < SIDE; v++)
      for (int i = 0; i < LANES; i++)
        sums[i] += lines[v][column + i] * lines[v][column + i];
    memcpy(&energies[column], sums, sizeof sums);
  }
  for (int column = 0; column < count; column += LANES) {
    float sums[LANES] = {0};
#pragma GCC unroll 11
    for (int u = 0; u < SIDE; u++)
      for (int i = 0; i < LANES; i++)
        sums[i] += energies[column + u + i];
    memcpy(&energies[column], sums, sizeof sums);
  }
}

static inline void add_products(float *restrict sums, const float *weights, const float *pixels) {
  for (int i = 0; i < LANES; i++)
    sums[i] += weights[i] * pixels[i] + weights[i + LANES] * pixels[i + LANES] +
               weights[i + 2 * LANES] * pixels[i + 2 * LANES];
}

static inline float magnitude(const float sums[LANES]) {
  return fabsf((sums[0] + sums[2]) + (sums[1] + sums[3]));
}

/* Three arrays of sums stay in registers, where gcc would keep a table of them in memory. */
static inline void filter_patch(const struct filters *filters, const float *const lines[SIDE],
                                int column, float energy, float responses[ORIENTATIONS]) {
  float first[LANES] = {0}, second[LANES] = {0}, third[LANES] = {0};
  for (int v = 0; v < SIDE; v++) {
    add_products(first, filters->weights[v][0], lines[v] + column);
    add_products(second, filters->weights[v][1], lines[v] + column);
    add_products(third, filters->weights[v][2], lines[v] + column);
  }
  const float gain = energy > 0 ? 1 / sqrtf(energy) : 0;
  responses[0] = magnitude(first) * gain;
  responses[1] = magnitude(second) * gain;
  responses[2] = magnitude(third) * gain;
}

/* Gives `count` positions of S1's `row`. Line n of the scale is at `window + n % SIDE * pitch`.
 * `energies` is scratch, as long as a line with its padding, and starts out as zeros. */
static inline void filter_line(const struct filters *filters, const float *window, ptrdiff_t pitch,
                               int row, int count, float *energies, float *responses) {
  const float *lines[SIDE];
  for (int v = 0, line = row % SIDE; v < SIDE; v++, line = line < BORDER ? line + 1 : 0)
    lines[v] = window + line * pitch;
  measure_patches(lines, count, energies);
  for (int column = 0; column < count; column++)
    filter_patch(filters, lines, column, energies[column],
                 responses + (ptrdiff_t)column * ORIENTATIONS);
}

static inline float *s1_line(const struct layers *layers, int scale, int row) {
  return layers->s1[scale] + (ptrdiff_t)row * s1_edge(scale) * ORIENTATIONS;
}

/* ---- C1 ---- */

/* A scale's S1 is cut into bands of STRIDE rows, or columns, and a position of C1 covers two by two
 * of them. This is the first row of `source` whose centre lies in that band of `scale`, or later.
 */
static inline int band_start(int scale, int source, int band) {
  const int boundary = 2 * (band * STRIDE + BORDER / 2) * edges[source];
  const int start = (boundary - SIDE * edges[scale] + 2 * edges[scale] - 1) / (2 * edges[scale]);
  return start < 0 ? 0 : start < s1_edge(source) ? start : s1_edge(source);
}

static inline void raise_to(float *restrict peaks, const float *restrict values, int count) {
  int done = 0;
  for (; done + LANES <= count; done += LANES)
    for (int i = 0; i < LANES; i++)
      peaks[done + i] = larger(peaks[done + i], values[done + i]);
  for (; done < count; done++)
    peaks[done] = larger(peaks[done], values[done]);
}

static inline void pool_band(const struct layers *layers, int scale, int source, int band) {
  const int edge = c1_edge(scale), end = band_start(scale, source, band + 1);
  float columns[EDGE * ORIENTATIONS] = {0}, cells[EDGE / STRIDE * ORIENTATIONS] = {0};
  for (int row = band_start(scale, source, band); row < end; row++)
    raise_to(columns, s1_line(layers, source, row), s1_edge(source) * ORIENTATIONS);
  for (int cell = 0, column = band_start(scale, source, 0); cell <= edge; cell++)
    for (const int next = band_start(scale, source, cell + 1); column < next; column++)
#pragma GCC unroll 3
      for (int f = 0; f < ORIENTATIONS; f++)
        cells[cell * ORIENTATIONS + f] =
            larger(cells[cell * ORIENTATIONS + f], columns[column * ORIENTATIONS + f]);
  for (int row = band > 0 ? band - 1 : 0; row <= band && row < edge; row++) {
    float *const peaks = layers->c1[scale] + (ptrdiff_t)row * edge * ORIENTATIONS;
    raise_to(peaks, cells, edge * ORIENTATIONS);
    raise_to(peaks, cells + ORIENTATIONS, edge * ORIENTATIONS);
  }
}

/* Takes into C1 each band that this row of S1 completes. The scales may come in any order. */
static inline void pool_line(const struct layers *layers, int source, int row) {
  for (int scale = source > 0 ? source - 1 : 0; scale <= source && scale < SCALES - 1; scale++) {
    const int centre = (2 * row + SIDE) * edges[scale] / (2 * edges[source]);
    const int band = (centre - BORDER / 2) / STRIDE;
    if (band <= c1_edge(scale) && band_start(scale, source, band + 1) == row + 1)
      pool_band(layers, scale, source, band);
  }
}

#endif
