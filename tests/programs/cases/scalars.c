/* Numbers that change, or are needed, in ways that are easily overlooked. */
#include "tests/programs/support.h"

enum mode { FIRST, SECOND };

static void kept_when_no_case_matches(freia_data2d *out) {
  int32_t volume = unknown(0);
  freia_aipo_global_vol(out, &volume);
  switch ((enum mode)unknown(3)) {
  case FIRST:
    volume = 1;
    break;
  case SECOND:
    volume = 2;
  }
  PRINT(volume);
}

static void kept_when_a_loop_has_no_trips(freia_data2d *out) {
  int32_t volume = unknown(0);
  freia_aipo_global_vol(out, &volume);
  while (unknown(0))
    volume = 1;
  PRINT(volume);
}

static int level = 3;
static int *const settings[] = {&level};

static void set_through_a_table(freia_data2d *out) {
  freia_aipo_add_const(out, out, level);
}

static int advance(int *count) {
  return ++*count;
}

static int weighted(int tens, int ones) {
  return 10 * tens + ones;
}

/* says: the order in which operands are evaluated */
static void read_beside_a_write(freia_data2d *out) {
  int count = 1;
  freia_aipo_add_const(out, out, weighted(count, advance(&count)));
}

/* falls back: overlap */
static void reads_downwards(freia_data2d *out, int32_t *result, const int32_t *terms) {
  freia_aipo_global_max(out, result);
  freia_aipo_add_const(out, out, terms[2]);
  freia_aipo_xor_const(out, out, terms[0]);
}

/* falls back: overlap */
static void reads_upwards(freia_data2d *out, int32_t *result, const int32_t *terms) {
  freia_aipo_global_max(out, result);
  freia_aipo_add_const(out, out, terms[0]);
  freia_aipo_xor_const(out, out, terms[2]);
}

static void overwritten_terms(freia_data2d *out) {
  int32_t terms[] = {1, 2, 3};
  APART(reads_downwards)(out, &terms[0], terms);
  terms[0] = 1;
  APART(reads_upwards)(out, &terms[2], terms);
}

int main(void) {
  void (*const scenarios[])(freia_data2d *) = {kept_when_no_case_matches,
                                               kept_when_a_loop_has_no_trips, set_through_a_table,
                                               read_beside_a_write, overwritten_terms};
  *settings[unknown(0)] = 9;
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++) {
    freia_data2d *out = picture(1);
    scenarios[index](out);
    printf("%zu: ", index);
    SHOW(out);
  }
  return 0;
}
