/* Sums, wherever the accumulator lives, and histograms. */
#include "tests/tasks/support.h"

struct totals {
  long before, sum, after;
};

static long global_sum = 5;
static int global_bins[256];

#pragma weft tasks
static long nested(const int *a, int w, int h) {
  long sum = 7;
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      sum += a[y * w + x];
  return sum;
}

#pragma weft tasks
static void into_global(const int *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    global_sum += a[i];
}

#pragma weft tasks
static long into_static(const int *a, int n) {
  static long sum;
  for (int i = 0; i < n; i++) /* split */
    sum = sum + a[i];
  return sum;
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static void into_field(struct totals *totals, const int *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    totals->sum -= a[i];
}

/* may fall back: a loop has no iterations */
#pragma weft tasks
static void into_element(int *sums, int k, const int *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    sums[k] += a[i];
}

#pragma weft tasks
static void several_at_once(int *results, const int *a, int n) {
  int count = 0;
  uint8_t wrapping = 200;
  unsigned mixed = 1;
  for (int i = 0; i < n; i++) { /* split */
    if (a[i] > 500)
      count++;
    wrapping += a[i];
    mixed += (unsigned)a[i] * 2654435761U;
  }
  results[0] = count;
  results[1] = wrapping;
  results[2] = (int)(mixed >> 1);
}

/* No sum from the start overflows, but one of a part alone does. */
#pragma weft tasks
static int near_overflow(const int *a, int n) {
  int sum = -2147483647;
  for (int i = 0; i < n; i++) /* split */
    sum += (i >= n - 4 ? 1000000000 : 0) + a[i];
  return sum;
}

#pragma weft tasks
static void histogram(int *bins, const uint8_t *pixels, int n) {
  for (int i = 0; i < n; i++) /* split */
    bins[pixels[i]]++;
}

#pragma weft tasks
static void weighted_histogram(const uint8_t *pixels, const int *weights, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      global_bins[pixels[y * w + x] >> 2] += weights[y * w + x];
}

#pragma weft tasks
static void equalise(uint8_t *out, const uint8_t *in, int n) {
  int bins[256] = {0};
  for (int i = 0; i < n; i++) /* split */
    bins[in[i]] += 1;
  for (int level = 1; level < 256; level++) /* serial */
    bins[level] += bins[level - 1];
  for (int i = 0; i < n; i++) /* split */
    out[i] = (uint8_t)(bins[in[i]] * 255 / n);
}

#pragma weft tasks
static void ranks(int *out, int *bins, const uint8_t *pixels, int n) {
  for (int i = 0; i < n; i++) /* serial */
    out[i] = bins[pixels[i]]++;
}

#pragma weft tasks
static float float_sum(const float *a, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) /* serial */
    sum += a[i] * 0.37F;
  return sum;
}

#pragma weft tasks
static int truncating_sum(const float *a, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) /* serial */
    sum += a[i] * 10;
  return sum;
}

/* Small whole numbers, so that every order gives the same bits. */
#pragma weft tasks
static double reassociated_sum(const int *a, int n) {
  double sum = 0.5;
#pragma weft task reassociate
  for (int i = 0; i < n; i++) /* split */
    sum += a[i];
  return sum;
}

static void trial(int w, int h) {
  const int n = w * h;
  struct totals totals = {1, 2, 3};
  TRY_VALUE(nested(ints[0], w, h));
  TRY(into_global(ints[0], n));
  PRINT(global_sum);
  TRY_VALUE(into_static(ints[0], n));
  TRY(into_field(&totals, ints[0], n));
  SHOW(totals);
  TRY(into_element(ints[1], h, ints[0], n));
  TRY(several_at_once(ints[1], ints[0], n));
  TRY_VALUE(near_overflow(ints[0], n));
  TRY(histogram(ints[0], bytes[0], n));
  TRY(weighted_histogram(bytes[0], ints[0], w, h));
  SHOW(global_bins);
  TRY(equalise(bytes[0], bytes[1], n));
  TRY(ranks(ints[0], ints[1], bytes[0], n));
  TRY_VALUE(float_sum(floats[0], n));
  TRY_VALUE(truncating_sum(floats[0], n));
  TRY_VALUE(reassociated_sum(ints[0], n));
}

int main(void) {
  for_each_size(trial);
}
