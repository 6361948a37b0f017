/* Parallel work inside time loops, branches and callees. */
#include "tests/tasks/support.h"

#include <math.h>

#pragma weft tasks
static void heat(float *now, float *next, int w, int h, int steps) {
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y < h - 1; y++) /* split */
      for (int x = 1; x < w - 1; x++)
        next[y * w + x] = (now[(y - 1) * w + x] + now[(y + 1) * w + x] + now[y * w + x - 1]) / 3;
    float *const old = now;
    now = next;
    next = old;
  }
}

#pragma weft tasks
static int until_settled(float *a, float *b, int n) {
  int rounds = 0;
  float change;
  do {
    change = 0;
    for (int i = 1; i < n - 1; i++) /* split */
      b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3;
    for (int i = 1; i < n - 1; i++) { /* split */
      const float difference = fabsf(b[i] - a[i]);
      if (difference > change)
        change = difference;
      a[i] = b[i];
    }
    if (++rounds == 30)
      break;
  } while (change > 0.03F);
  return rounds;
}

#pragma weft tasks
static void dependent_rows(int *a, int w, int h) {
  for (int y = 1; y < h; y++)
    for (int x = 0; x < w; x++) /* split */
      a[y * w + x] += a[(y - 1) * w + x];
}

#pragma weft tasks
static int branches(int *a, int n, int mode) {
  if (mode == 0)
    return -1;
  if (mode == 1) {
    for (int i = 0; i < n; i++) /* split */
      a[i] += 1;
  } else {
    switch (mode) {
    case 2:
      for (int i = 0; i < n; i++) /* split */
        a[i] *= 2;
      break;
    default:
      for (int i = 0; i < n; i++) /* split */
        a[i] -= mode;
    }
  }
  return a[0];
}

static float clamp(float value, float limit) {
  if (value > limit)
    return limit;
  return value < -limit ? -limit : value;
}

static void limit_all(float *out, const float *in, int n, float limit) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = clamp(in[i], limit);
}

static long sum_of(const int *a, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) /* split */
    sum += a[i];
  return sum;
}

#pragma weft tasks
static void callees(float *a, float *b, const int *weights, int n) {
  const long sum = sum_of(weights, n);
  limit_all(b, a, n, (float)(sum % 7 + 1) / 8);
  limit_all(a, b, n, 0.25F);
}

static int next_ticket(void) {
  static int ticket;
  return ticket++;
}

#pragma weft tasks
static void callee_with_state(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = next_ticket();
}

#pragma weft tasks
static int early_exit(int *a, int n) {
  int i;
  for (i = 0; i < n; i++) { /* serial */
    if (a[i] > 995)
      break;
    a[i] = 0;
  }
  return i;
}

static void block_only(int *a, int *b, int n) {
#pragma weft tasks
  {
    for (int i = 0; i < n; i++) /* split */
      a[i] += i;
  }
  for (int i = 0; i < n; i++) /* untouched */
    b[i] += a[i];
}

#pragma weft tasks
static void kept_out(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    a[i] += i;
#pragma weft off
  for (int i = 0; i < n; i++) /* untouched */
    b[i] += a[i];
}

static void trial(int w, int h) {
  const int n = w * h;
  TRY(heat(floats[0], floats[1], w, h, 7));
  TRY(heat(floats[0], floats[1], w, h, 0));
  TRY_VALUE(until_settled(floats[0], floats[1], n));
  TRY(dependent_rows(ints[0], w, h));
  for (int mode = 0; mode < 4; mode++)
    TRY_VALUE(branches(ints[0], n, mode));
  TRY(callees(floats[0], floats[1], ints[0], n));
  TRY(callee_with_state(ints[0], n));
  TRY_VALUE(early_exit(ints[0], n));
  TRY(block_only(ints[0], ints[1], n));
  TRY(kept_out(ints[0], ints[1], n));
}

int main(void) {
  for_each_size(trial);
}
