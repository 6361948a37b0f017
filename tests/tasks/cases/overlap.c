/* What the analysis took to be apart is not, in some calls. */
#include "tests/tasks/support.h"

static int table[SIZE];

/* falls back: overlap */
#pragma weft tasks
static void shifted(float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = in[i] * 0.5F + 1;
}

#pragma weft tasks
static void harmless(float *out, const float *a, const float *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = a[i] - b[i];
}

/* falls back: overlap */
#pragma weft tasks
static void two_tasks(int *a, int *b, int n) {
  for (int i = 0; i < n; i++) /* split */
    a[i] = i;
  for (int i = 0; i < n; i++) /* split */
    b[n - 1 - i] += 3 * i;
}

/* falls back: overlap */
#pragma weft tasks
static void into_global(const int *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    table[i + 1] = in[i] + 1;
}

/* falls back: overlap */
#pragma weft tasks
static void sum_among_addends(int *sum, const int *a, int n) {
  for (int i = 0; i < n; i++) /* split */
    *sum += a[i];
}

/* may fall back: overlap */
#pragma weft tasks
static void bound_among_results(int *out, const int *count) {
  for (int i = 0; i < *count; i++) /* split */
    out[i] = 700;
}

/* may fall back: for any reason */
#pragma weft tasks
static void narrow_stride(int *a, int w, int h, int stride) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      a[y * stride + x] = a[y * stride + x] / 2 + y;
}

/* may fall back: for any reason */
#pragma weft tasks
static void repeated_rows(int **rows, int w, int h) {
  for (int y = 0; y < h; y++) /* split */
    for (int x = 0; x < w; x++)
      rows[y][x] = rows[y][x] / 2 + y;
}

/* may fall back: for any reason */
#pragma weft tasks
static void unused_null(int *out, const int *mask, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = mask ? out[i] & mask[i] : -out[i];
}

struct source {
  const int *gain;
};

/* The pointer is null until the region sets it by another name.
 * may fall back: for any reason */
#pragma weft tasks
static void late_pointer(int *out, const struct source *source, const int **same, int n) {
  *same = &table[0];
  for (int i = 0; i < n; i++) /* split */
    out[i] *= *source->gain;
}

/* The table ends at the first negative row. */
#pragma weft tasks
static void short_table(int *out, int *const *rows, int h) {
  for (int y = 0; y < h; y++) {
    out[y] = rows[y][0];
    if (out[y] < 0)
      break;
  }
  for (int i = 100; i < 3000; i++) /* split */
    out[i]++;
}

static void with_missing_memory(void) {
  struct source source = {NULL};
  const int *other;
  TRY(late_pointer(ints[0], &source, &source.gain, 3000));
  TRY(late_pointer(ints[0], &source, &other, 3000));
  int end = -1;
  int *const rows[] = {ints[1], &end};
  TRY(short_table(ints[0], rows, 1 << 23));
}

static void with_rows(int period) {
  int *rows[60];
  for (int y = 0; y < 60; y++)
    rows[y] = ints[0] + y % period * 50;
  TRY(repeated_rows(rows, 50, 60));
}

int main(void) {
  static const int distances[] = {1000, 999, 1, 0, -1, -999, -1000};
  for (int index = 0; index < COUNT(distances); index++) {
    TRY(shifted(floats[0] + 1500 + distances[index], floats[0] + 1500, 1000));
    TRY(two_tasks(ints[0] + 1500 + distances[index], ints[0] + 1500, 1000));
  }
  TRY(harmless(floats[0], floats[1], floats[1], SIZE));
  TRY(harmless(floats[0], floats[0] + 1000, floats[0] + 1001, 1000));
  TRY(into_global(ints[0], 3000));
  SHOW(table);
  TRY(into_global(table, 3000));
  SHOW(table);
  TRY(sum_among_addends(ints[0] + 3000, ints[0], 3000));
  TRY(sum_among_addends(ints[0] + 2000, ints[0], 3000));
  refill();
  ints[0][500] = 3000;
  bound_among_results(ints[1], ints[0] + 500);
  bound_among_results(ints[0], ints[0] + 500);
  SHOW(ints);
  static const int strides[] = {40, 39, 1, 0, -39, -40};
  for (int index = 0; index < COUNT(strides); index++)
    TRY(narrow_stride(ints[0] + 2000, 40, 45, strides[index]));
  with_rows(60);
  with_rows(59);
  with_rows(1);
  with_missing_memory();
  TRY(unused_null(ints[0], ints[1], SIZE));
  TRY(unused_null(ints[0], NULL, SIZE));
  TRY(shifted(NULL, NULL, 0));
}
