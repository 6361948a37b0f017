/* HMAX as in section 5 of Nouri and others, "A Model-based Approach for Rapid Prototyping of
 * Parallel Applications on Manycore". The main process feeds three groups line by line. In each, a
 * splitter cuts the lines into fragments that overlap, Gabor processes filter those, and a joiner
 * puts the results together. A scale's edge goes ahead of its lines, and reconfigures the group.
 *
 *     weft cc -O2 network.c main.c -lm -o hmax */
#include "lines.h"
#include "parameters.h"

#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

enum {
  GROUPS = 3,
  MOST_GABORS = LARGER(GABORS_0, LARGER(GABORS_1, GABORS_2)),
  FEWEST_GABORS = SMALLER(GABORS_0, SMALLER(GABORS_1, GABORS_2)),
  WIDEST_STRIPE = (EDGE - BORDER + FEWEST_GABORS - 1) / FEWEST_GABORS,
  PITCH = WIDEST_STRIPE + BORDER + PADDING,
};

static const int gabor_counts[GROUPS] = {GABORS_0, GABORS_1, GABORS_2};

/* For each mapping, the group that takes each scale. */
static const int group_of[][SCALES] = {{0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2},
                                       {0, 1, 0, 1, 2, 1, 2, 2, 2, 2, 2, 2}};

static size_t pixel_bytes(int count) {
  return (size_t)count * sizeof(float);
}

static size_t response_bytes(int count) {
  return (size_t)count * ORIENTATIONS * sizeof(float);
}

/* ---- A group ---- */

/* Each Gabor process has a stripe of S1's columns. */
static int stripe_width(int edge, int index, int count) {
  return (edge - BORDER + index) / count;
}

#pragma weft process
static void splitter(weft_channel *lines, weft_channel *fragments[], int count) {
  float line[EDGE];
  int widths[MOST_GABORS];
  for (int edge; weft_read(lines, &edge, sizeof edge);) {
    for (int i = 0; i < count; i++) {
      widths[i] = stripe_width(edge, i, count);
      weft_write(fragments[i], &edge, sizeof edge);
    }
    for (int row = 0; row < edge; row++) {
      weft_read(lines, line, pixel_bytes(edge));
      const float *fragment = line;
      for (int i = 0; i < count; i++) {
        weft_write(fragments[i], fragment, pixel_bytes(widths[i] + BORDER));
        fragment += widths[i];
      }
    }
  }
}

#pragma weft process
static void gabor(weft_channel *fragments, weft_channel *responses, int index, int count,
                  const struct filters *filters) {
  float window[SIDE * PITCH] = {0}, energies[PITCH] = {0}, results[WIDEST_STRIPE * ORIENTATIONS];
  for (int edge; weft_read(fragments, &edge, sizeof edge);) {
    const int width = stripe_width(edge, index, count);
    if (index == 0)
      weft_write(responses, &edge, sizeof edge);
    for (int line = 0; line < edge; line++) {
      weft_read(fragments, &window[(ptrdiff_t)(line % SIDE) * PITCH], pixel_bytes(width + BORDER));
      if (line < BORDER)
        continue;
      filter_line(filters, window, PITCH, line - BORDER, width, energies, results);
      weft_write(responses, results, response_bytes(width));
    }
  }
}

#pragma weft process
static void joiner(weft_channel *responses[], weft_channel *results, int count) {
  float line[(EDGE - BORDER) * ORIENTATIONS];
  int widths[MOST_GABORS];
  for (int edge; weft_read(responses[0], &edge, sizeof edge);) {
    for (int i = 0; i < count; i++)
      widths[i] = stripe_width(edge, i, count);
    for (int row = 0; row < edge - BORDER; row++) {
      float *stripe = line;
      for (int i = 0; i < count; i++) {
        weft_read(responses[i], stripe, response_bytes(widths[i]));
        stripe += (ptrdiff_t)widths[i] * ORIENTATIONS;
      }
      weft_write(results, line, response_bytes(edge - BORDER));
    }
  }
}

/* ---- The main process ---- */

/* In step n of a scale, line n goes out and row n - BORDER - PRESSURE of S1 comes back. */
struct progress {
  int scale, step;
};

/* SCALES if the group has no more. */
static int next_scale(int group, int scale) {
  while (scale < SCALES && group_of[MAPPING - 1][scale] != group)
    scale++;
  return scale;
}

static void send_line(weft_channel *lines, struct progress at, const struct picture *picture) {
  const int edge = edges[at.scale];
  if (at.step == 0)
    weft_write(lines, &edge, sizeof edge);
  if (at.step < edge) {
    float line[EDGE];
    scale_line(picture, edge, at.step, line);
    weft_write(lines, line, pixel_bytes(edge));
  }
}

static void receive_row(weft_channel *results, struct progress at, const struct layers *layers) {
  const int row = at.step - BORDER - PRESSURE;
  if (row < 0)
    return;
  weft_read(results, s1_line(layers, at.scale, row), response_bytes(s1_edge(at.scale)));
  pool_line(layers, at.scale, row);
}

static struct progress advance(int group, struct progress at) {
  if (at.step + 1 < edges[at.scale] + PRESSURE)
    return (struct progress){at.scale, at.step + 1};
  return (struct progress){next_scale(group, at.scale + 1), 0};
}

#pragma weft process
static void main_process(weft_channel *lines[], weft_channel *results[],
                         const struct picture *picture, const struct layers *layers) {
  struct progress at[GROUPS];
  for (int group = 0; group < GROUPS; group++)
    at[group] = (struct progress){next_scale(group, 0), 0};
  for (int busy = GROUPS; busy > 0;) {
    for (int group = 0; group < GROUPS; group++)
      if (at[group].scale < SCALES)
        send_line(lines[group], at[group], picture);
    for (int group = 0; group < GROUPS; group++)
      if (at[group].scale < SCALES) {
        receive_row(results[group], at[group], layers);
        at[group] = advance(group, at[group]);
        busy -= at[group].scale == SCALES;
      }
  }
}

void compute_layers(const struct picture *picture, const struct filters *filters,
                    const struct layers *layers) {
#pragma weft network
  {
    weft_channel *lines[GROUPS], *results[GROUPS];
    weft_channel *fragments[GROUPS][MOST_GABORS], *responses[GROUPS][MOST_GABORS];
    for (int group = 0; group < GROUPS; group++) {
      const int count = gabor_counts[group];
      lines[group] = weft_open("lines", MAIN_TO_SPLITTER);
      results[group] = weft_open("results", JOINER_TO_MAIN);
      for (int i = 0; i < count; i++) {
        fragments[group][i] = weft_open("fragments", SPLITTER_TO_GABOR);
        responses[group][i] = weft_open("responses", GABOR_TO_JOINER);
      }
      splitter(lines[group], fragments[group], count);
      for (int i = 0; i < count; i++)
        gabor(fragments[group][i], responses[group][i], i, count, filters);
      joiner(responses[group], results[group], count);
    }
    main_process(lines, results, picture, layers);
  }
}
