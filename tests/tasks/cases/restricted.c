/* Reads that nothing bounds, which only `restrict` sets apart from the writes.
 * may fall back: a loop has no iterations
 */
#include "tests/tasks/support.h"

struct sparse {
  int rows, *starts, *columns;
  float *values, *out;
};

static inline float row_product(const struct sparse *m, const float *x, int row) {
  float sum = 0;
  for (int k = m->starts[row]; k < m->starts[row + 1]; k++)
    sum += m->values[k] * x[m->columns[k]];
  return sum;
}

/* says: put 'restrict' on 'y' among the parameters of 'unpromised', as in '*restrict y' */
#pragma weft tasks
static void unpromised(const struct sparse *m, const float *x, float *y) {
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = row_product(m, x, i);
}

#pragma weft tasks
static void promised(const struct sparse *m, const float *x, float *restrict y) {
  for (int i = 0; i < m->rows; i++) { /* split */
    float sum = 0;
    for (int k = m->starts[i]; k < m->starts[i + 1]; k++)
      sum += m->values[k] * x[m->columns[k]];
    y[i] = sum;
  }
}

static void set(float *target, float value) {
  *target = value;
}

/* Copies that stay in sight, and one that is made too late to matter. */
#pragma weft tasks
static void repeated(struct sparse *m, const float *x, float *restrict y) {
  const float *values = m->values;
  for (int round = 0; round < 2; round++) {
    show("y", y, sizeof *y);
    for (int i = 0; i < m->rows; i++) { /* split */
      float *next = y + i;
      set(next, *next + values[m->columns[i]] + row_product(m, x, i));
    }
  }
  m->out = y;
}

/* says: move this into a function with a 'restrict' parameter for 'm->out' */
#pragma weft tasks
static void into_member(const struct sparse *m, const float *x) {
  for (int i = 0; i < m->rows; i++) /* serial */
    m->out[i] = row_product(m, x, i);
}

static void moved(const struct sparse *m, const float *x, float *restrict out) {
  for (int i = 0; i < m->rows; i++) /* split */
    out[i] = row_product(m, x, i);
}

/* never says: to help */
#pragma weft tasks
static void through_function(const struct sparse *m, const float *x) {
  moved(m, x, m->out);
}

#pragma weft tasks
static void promised_read(const struct sparse *m, const float *restrict x) {
  for (int i = 0; i < m->rows; i++) /* split */
    m->out[i] = x[m->columns[i]];
}

/* In the rest, what is read is made from what is written, which `restrict` allows. */
#pragma weft tasks
static void copied_to_local(const struct sparse *m, float *restrict y) {
  const float *copy = &y[1] - 1;
  puts("copied");
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = copy[m->columns[i]] + 1;
}

static void attach(struct sparse *m, float *values) {
  m->values = values;
  puts("attached");
}

/* never says: put 'restrict' */
#pragma weft tasks
static void stored_by_helper(struct sparse *m, float *restrict y) {
  attach(m, y);
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = m->values[m->columns[i]] + 1;
}

#pragma weft tasks
static void stored_last_time(struct sparse *m, float *restrict y) {
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < m->rows; i++) /* serial */
      y[i] = m->values[m->columns[i]] + 1;
    puts("round");
    m->values = y;
  }
}

#pragma weft tasks
static void returned_by_library(const struct sparse *m, float *restrict y) {
  const float *copy = memmove(y, y + 1, sizeof *y);
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = copy[m->columns[i]] + 1;
}

#pragma weft tasks
static void moved_by_distance(const struct sparse *m, const float *x, float *restrict y) {
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = x[(y - x) + m->columns[i]] + 1;
}

#pragma weft tasks
static void measured_before(const struct sparse *m, const float *x, float *restrict y) {
  const long distance = (long)((uintptr_t)y - (uintptr_t)x) / (long)sizeof *x;
  puts("measured");
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = x[distance + m->columns[i]] + 1;
}

#pragma weft tasks
static void measured_in_memory(struct sparse *m, const float *x, float *restrict y) {
  m->out = y;
  puts("stored");
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = x[(m->out - x) + m->columns[i]] + 1;
}

static float *element(float *values, int index) {
  return values + index;
}

#pragma weft tasks
static void through_result(const struct sparse *m, const float *x, float *restrict y) {
  for (int i = 0; i < m->rows; i++) /* split */
    *element(y, i) = x[m->columns[i]];
}

#pragma weft tasks
static void measured_from_result(const struct sparse *m, const float *x, float *restrict y) {
  for (int i = 0; i < m->rows; i++) /* serial */
    y[i] = x[(element(y, 0) - x) + m->columns[i]] + 1;
}

int main(void) {
  static int starts[1001];
  for (int row = 0; row < 1000; row++)
    starts[row + 1] = starts[row] + row % 5;
  for (int rows = 0; rows <= 1000; rows += 500) {
    struct sparse m = {rows, starts, ints[0], floats[0], floats[3]};
    TRY(unpromised(&m, floats[1], floats[2]));
    TRY(promised(&m, floats[1], floats[2]));
    TRY(into_member(&m, floats[1]));
    TRY(through_function(&m, floats[1]));
    TRY(promised_read(&m, floats[1]));
    TRY(repeated(&m, floats[1], floats[2]));
    TRY(copied_to_local(&m, floats[2]));
    TRY(returned_by_library(&m, floats[2]));
    TRY(stored_last_time(&m, floats[2]));
    TRY(stored_by_helper(&m, floats[2]));
    TRY(moved_by_distance(&m, floats[2], floats[2] + 8));
    TRY(measured_before(&m, floats[2], floats[2] + 8));
    TRY(measured_in_memory(&m, floats[2], floats[2] + 8));
    TRY(through_result(&m, floats[1], floats[2]));
    TRY(measured_from_result(&m, floats[2], floats[2] + 8));
  }
  return 0;
}
