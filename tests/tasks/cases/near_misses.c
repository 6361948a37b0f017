/* Each of these lacks one condition for being split, or for having its memory moved. */
#include "tests/tasks/support.h"

#include <math.h>

enum { ROWS = 12, PART = 100 };

static int scratch[3 * PART];

/* ---- Accesses of two sizes ---- */

#pragma weft tasks
static void reads_a_byte_of_a_word(int *words, long n) {
  for (long i = 1; i < n; i++) /* serial */
    words[2 * i] += 300 * ((const uint8_t *)words)[8 * i - 7] % 999;
}

#pragma weft tasks
static void writes_a_byte_of_a_word(int *words, long n) {
  for (long i = 1; i < n; i++) /* serial */
    ((uint8_t *)words)[8 * i + 1] = (uint8_t)(words[2 * i - 2] % 251);
}

#pragma weft tasks
static void counts_words_and_bytes(int *counts, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++) { /* serial */
    counts[in[i]] += 77;
    ((uint8_t *)counts)[in[i]] += 99;
  }
}

#pragma weft tasks
static void stores_a_word_or_a_byte(int *out, const int *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    if (in[i] > 500)
      out[i] = in[i];
    else
      *(uint8_t *)&out[i] = 7;
}

#pragma weft tasks
static void copies_a_part_of_a_word(int *out, const int *in, size_t size, int n) {
  memcpy(out, in, size);
  for (int i = 0; i < n; i++) /* split */
    out[i] ^= i;
}

/* ---- Trips that seem to be equal ---- */

/* never says: is fused with */
#pragma weft tasks
static void one_way_at_two_paces(int *all, int *even, const int *in, int n) {
  for (int i = 0; i < n; i += 2) /* split */
    even[i] = in[i] + 1;
  for (int i = 0; i < n; i++) /* split */
    all[i] = in[i] * 3;
}

/* ---- Bounds that do not hold ---- */

/* Nothing is above a NaN, so a count may lie beyond 99. */
#pragma weft tasks
static void counts_up_to_a_nan(int *counts, const uint8_t *in, const float *limits, int n) {
  for (int i = 0; i < n; i++) { /* split */
    const float limit = limits[i] < 0 ? 0 : limits[i] > 99 ? 99 : limits[i], value = in[i];
    counts[(int)(value > limit ? limit : value)]++;
  }
}

/* ---- Totals that are none ---- */

#pragma weft tasks
static int alternating_sum(const int *in, int n) {
  int sum = 5;
  for (int i = 0; i < n; i++) /* serial */
    sum = in[i] - sum;
  return sum;
}

#pragma weft tasks
static int sum_through_a_byte(const int *in, int n) {
  int sum = 5;
  for (int i = 0; i < n; i++) /* serial */
    sum = (uint8_t)sum + in[i];
  return sum;
}

#pragma weft tasks
static int sum_up_to_a_limit(const int *in, int n) {
  int sum = 5;
  for (int i = 0; i < n; i++) /* serial */
    if (sum < 9000)
      sum += in[i];
  return sum;
}

#pragma weft tasks
static int last_count(int *counts, const uint8_t *in, int n) {
  int last = 0;
  for (int i = 0; i < n; i++) /* serial */
    last = counts[in[i]]++;
  return last;
}

/* ---- Bests whose parts cannot be combined ---- */

/* Nothing shows whether a part has met its starting value. */
#pragma weft tasks
static int last_tie_by_choices(const int *in, int best, int n) {
  int where = -1;
  for (int i = 0; i < n; i++) { /* serial */
    const int value = in[i], wins = value >= best, earlier = where;
    where = wins ? i : earlier;
    best = wins ? value : best;
  }
  return where;
}

#pragma weft tasks
static int last_record_at_an_odd_place(const int *in, int n) {
  int best = -1, where = -1;
  for (int i = 0; i < n; i++) /* serial */
    if (in[i] > best) {
      best = in[i];
      if (i % 2)
        where = i;
    }
  return where;
}

#pragma weft tasks
static int best_since_a_nan(const float *in, int n) {
  float best = 0;
  int where = -1;
  for (int i = 0; i < n; i++) /* serial */
    if (!(in[i] < best)) {
      best = in[i];
      where = i;
    }
  return where;
}

/* ---- Branches that must stay ---- */

#pragma weft tasks
static void divides_unless_zero(float *out, const float *in, const int *divisors, int n) {
  for (int i = 0; i < n; i++) { /* split */
    const int divisor = divisors[i] % 4;
    const float value = in[i];
    out[i] = divisor ? value * (float)(1001 % divisor) : value;
  }
}

/* The guard must not read what no iteration reaches. */
#pragma weft tasks
static void replaces_outliers(int *values, const int *substitute, int n) {
  for (int i = 0; i < n; i++) { /* split */
    if (values[i] < 1000)
      continue;
    values[i] = *substitute;
  }
}

/* ---- Scratch memory that is not all written ---- */

#pragma weft tasks
static void gap_below(int *out, const int *in) {
  for (int row = 0; row < ROWS; row++) { /* serial */
    for (int i = 2 * PART; i < 3 * PART; i++)
      scratch[i] = in[i + row];
    for (int i = 0; i < PART; i++)
      scratch[i] = -in[i + row];
    for (int i = 0; i < 3 * PART; i++)
      out[row * 3 * PART + i] = scratch[i];
  }
}

#pragma weft tasks
static void gap_above(int *out, const int *in) {
  for (int row = 0; row < ROWS; row++) { /* serial */
    for (int i = 0; i < PART; i++)
      scratch[i] = -in[i + row];
    for (int i = PART + 1; i < 3 * PART; i++)
      scratch[i] = in[i + row];
    for (int i = 0; i < 3 * PART; i++)
      out[row * 3 * PART + i] = scratch[i];
  }
}

/* The first use must leave its tail in the array itself.
 * never says: is renamed */
#pragma weft tasks
static void shorter_second_use(int *left, int *right) {
  for (int i = 0; i < 3 * PART; i++)
    scratch[i] = left[i] * 2;
  for (int i = 1; i < 3 * PART; i++) /* serial */
    left[i] = left[i - 1] / 2 + scratch[3 * PART - i];
  for (int i = 0; i < PART; i++)
    scratch[i] = right[i] * 3;
  for (int i = 1; i < PART; i++) /* serial */
    right[i] = right[i - 1] / 2 + scratch[PART - i];
}

/* ---- A scalar that an index reaches too ---- */

/* says: is fused with */
#pragma weft tasks
static void stored_then_indexed(int *out, int *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = i;
  in[3] = -1;
  for (int i = 0; i < n; i++) /* split */
    out[i] += in[i];
}

static const int *view;

/* That both names mean one array shows only once the pointer is kept in a local. */
#pragma weft tasks
static void stored_then_viewed(int *out, int *in, int n) {
  for (int i = 0; i < n; i++) /* split */
    out[i] = i;
  view = in;
  in[3] = -1;
  for (int i = 0; i < n; i++) /* split */
    out[i] += view[i];
}

int main(void) {
  fill_ints(scratch, COUNT(scratch), 1);
  TRY(reads_a_byte_of_a_word(ints[0], SIZE / 2));
  TRY(writes_a_byte_of_a_word(ints[0], SIZE / 2));
  TRY(counts_words_and_bytes(ints[0], bytes[0], SIZE));
  TRY(stores_a_word_or_a_byte(ints[0], ints[1], SIZE));
  TRY(copies_a_part_of_a_word(ints[0], ints[1], 401, SIZE));
  TRY(one_way_at_two_paces(ints[0], ints[1], ints[2], SIZE / 2));
  float limits[SIZE];
  for (int i = 0; i < SIZE; i++)
    limits[i] = i % 3 ? (float)(i % 150) : NAN;
  TRY(counts_up_to_a_nan(ints[0], bytes[0], limits, SIZE));
  TRY_VALUE(alternating_sum(ints[0], SIZE - 1));
  TRY_VALUE(sum_through_a_byte(ints[0], SIZE));
  TRY_VALUE(sum_up_to_a_limit(ints[0], SIZE));
  TRY_VALUE(last_count(ints[0], bytes[0], SIZE));
  static const int one_early[SIZE] = {[9] = 1};
  TRY_VALUE(last_tie_by_choices(one_early, 1, SIZE));
  TRY_VALUE(last_record_at_an_odd_place(ints[0], SIZE));
  TRY_VALUE(best_since_a_nan(limits, SIZE));
  TRY(divides_unless_zero(floats[0], floats[1], ints[0], SIZE));
  TRY(replaces_outliers(ints[0], NULL, SIZE));
  TRY(gap_below(ints[0], ints[1]));
  TRY(gap_above(ints[0], ints[1]));
  TRY(shorter_second_use(ints[0], ints[1]));
  SHOW(scratch);
  TRY(stored_then_indexed(ints[0], ints[1], SIZE));
  TRY(stored_then_viewed(ints[0], ints[1], SIZE));
}
