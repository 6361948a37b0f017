/* The least and the greatest, and their places, among ties, NaNs and zeros of both signs. */
#include "tests/tasks/support.h"

#include <math.h>

#pragma weft tasks
static int spread(const int *a, int n) {
  int least = 1000, greatest = -1;
  for (int i = 0; i < n; i++) { /* split */
    if (a[i] < least)
      least = a[i];
    greatest = a[i] > greatest ? a[i] : greatest;
  }
  return greatest * 10000 + least;
}

#pragma weft tasks
static int first_greatest(const uint8_t *a, int n, int best) {
  int place = -1;
  for (int i = 0; i < n; i++) /* split */
    if (a[i] > best) {
      best = a[i];
      place = i;
    }
  return place * 1000 + best;
}

#pragma weft tasks
static int last_greatest(const uint8_t *a, int n, int best) {
  int place = -1;
  for (int i = 0; i < n; i++) /* split */
    if (a[i] >= best) {
      place = i;
      best = a[i];
    }
  return place * 1000 + best;
}

#pragma weft tasks
static int least_downwards(const uint8_t *a, int n) {
  int best = 256, place = -1;
  for (int i = n - 1; i >= 0; i--) /* split */
    if (best > a[i]) {
      best = a[i];
      place = i;
    }
  return place * 1000 + best;
}

#pragma weft tasks
static void darkest_pixel(int *found, const uint8_t *a, int w, int h) {
  int best = 255, best_x = -1, best_y = -1;
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++) {
      const int value = a[y * w + x];
      if (value <= best) {
        best = value;
        best_x = x;
        best_y = y;
      }
    }
  found[0] = best;
  found[1] = best_x;
  found[2] = best_y;
}

#pragma weft tasks
static float maximum(const float *a, int n) {
  float best = a[0];
  for (int i = 1; i < n; i++) /* split */
    if (a[i] > best)
      best = a[i];
  return best;
}

#pragma weft tasks
static float last_maximum(const float *a, int n) {
  float best = -INFINITY;
  for (int i = 0; i < n; i++) /* split */
    best = a[i] >= best ? a[i] : best;
  return best;
}

/* A NaN makes this one start again, so it is no plain maximum. */
#pragma weft tasks
static float forgetful_maximum(const float *a, int n) {
  float best = -INFINITY;
  for (int i = 0; i < n; i++)
    best = best > a[i] ? best : a[i];
  return best;
}

#pragma weft tasks
static void running_maximum(int *out, const int *a, int n) {
  int best = 0;
  for (int i = 0; i < n; i++) { /* serial */
    if (a[i] > best)
      best = a[i];
    out[i] = best;
  }
}

/* The value that is kept is not the one that was compared. */
#pragma weft tasks
static int narrowed_maximum(const int *a, int n) {
  uint8_t best = 0;
  for (int i = 0; i < n; i++) /* serial */
    if (a[i] > best)
      best = (uint8_t)a[i];
  return best;
}

static void trial(int w, int h) {
  const int n = w * h;
  TRY_VALUE(spread(ints[0], n));
  TRY_VALUE(first_greatest(bytes[0], n, 0));
  TRY_VALUE(first_greatest(bytes[0], n, 255));
  TRY_VALUE(last_greatest(bytes[0], n, 255));
  TRY_VALUE(last_greatest(bytes[0], n, 256));
  TRY_VALUE(least_downwards(bytes[0], n));
  TRY(darkest_pixel(ints[0], bytes[0], w, h));
  TRY_VALUE(maximum(floats[0], n));
  TRY(running_maximum(ints[0], ints[1], n));
  TRY_VALUE(narrowed_maximum(ints[0], n));
}

/* Each of these values in turn fills a third of the array. */
static void special_values(void) {
  static const float values[] = {NAN, -0.0F, 0.0F, -1, -INFINITY};
  float *const a = floats[0];
  for (int choice = 0; choice < 125; choice++) {
    const int picks[] = {choice % 5, choice / 5 % 5, choice / 25};
    for (int i = 0; i < 900; i++)
      a[i] = values[picks[i / 300]];
    printf("%d: %a", choice, maximum(a, 900));
    printf(" %a", last_maximum(a, 900));
    printf(" %a\n", forgetful_maximum(a, 900));
  }
  for (int i = 0; i < 900; i++)
    a[i] = i % 7 == 3 ? floats[1][i] : NAN;
  PRINT(maximum(a + 3, 897));
  PRINT(last_maximum(a, 900));
}

int main(void) {
  for_each_size(trial);
  special_values();
}
