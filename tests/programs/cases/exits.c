/* Regions that are left in several ways, each of which is taken.
 * library operations: 0 */
#include "tests/programs/support.h"

static int by_return(freia_data2d *out, int limit) {
  int32_t greatest;
  freia_aipo_add_const(out, out, 1);
  freia_aipo_global_max(out, &greatest);
  if (greatest < 100 * limit)
    return greatest;
  freia_aipo_not(out, out);
  if (limit == 1)
    return 0;
  freia_aipo_add_const(out, out, 1);
  return -greatest;
}

static int by_goto(freia_data2d *out, int limit) {
  int32_t volume;
  int stage = unknown(0);
  freia_data2d *work = picture(3);
  if (freia_aipo_add(work, work, out) != FREIA_OK)
    goto failed;
  freia_aipo_global_vol(work, &volume);
  stage++;
  if ((volume + limit) % 2)
    goto cleanup;
  freia_aipo_not(out, work);
  stage++;
cleanup:
  freia_common_destruct_data(work);
  return stage;
failed:
  puts("failed");
  goto cleanup;
}

static int by_break_and_continue(freia_data2d *out, int limit) {
  int round = 0;
  while (round < 6) {
    PRINT(round++);
    int32_t volume;
    freia_aipo_add_const(out, out, 1);
    freia_aipo_global_vol(out, &volume);
    if (volume % 3 == 0)
      continue;
    if (round > limit + 1)
      break;
    freia_aipo_not(out, out);
  }
  return round;
}

static int out_of_a_switch(freia_data2d *out, int limit) {
  for (int round = 0; round < 3; round++) {
    int32_t volume;
    switch (unknown(round + limit)) {
    case 0:
      freia_aipo_global_vol(out, &volume);
      if (volume & 1)
        break;
      freia_aipo_not(out, out);
      /* fall through */
    case 2:
      freia_aipo_add_const(out, out, 1);
      if (limit)
        continue;
      freia_aipo_not(out, out);
      break;
    default:
      freia_aipo_add_const(out, out, 1);
    }
    SHOW(out);
  }
  return 0;
}

static int out_of_nested_loops(freia_data2d *out, int limit) {
  int32_t volume = 0;
  int outer, inner = 0;
  for (outer = 0; outer < limit; outer++)
    for (inner = 0; inner < 3; inner++) {
      freia_aipo_add_const(out, out, 1);
      freia_aipo_global_vol(out, &volume);
      if (volume % 5 == 0)
        goto found;
      if (volume % 7 == 0)
        return volume;
    }
  puts("none");
found:
  return 10 * outer + inner;
}

static int with_a_temporary_on_each_path(freia_data2d *out, int limit) {
  freia_data2d *work = blank();
  int32_t volume;
  freia_aipo_not(work, out);
  freia_aipo_global_vol(work, &volume);
  if ((volume + limit) & 1) {
    freia_common_destruct_data(work);
    return 0;
  }
  freia_aipo_add(out, work, work);
  freia_common_destruct_data(work);
  return 1;
}

static int through_many_optional_steps(freia_data2d *out, int steps) {
  int32_t volume;
  for (int bit = 0; bit < 2; bit++) {
    if (steps >> bit & 1) {
      freia_aipo_global_vol(out, &volume);
      if (volume % 5 == 0)
        return 1;
    }
    if (steps & 2) {
      freia_aipo_add_const(out, out, 1);
      freia_aipo_global_vol(out, &volume);
      if (volume % 4 == 0)
        return 2;
    }
    if (steps & 4) {
      freia_aipo_global_vol(out, &volume);
      if (volume % 3 == 0)
        return 3;
    }
    if (steps & 1) {
      freia_aipo_global_vol(out, &volume);
      if (volume % 2 == 0)
        return volume;
    }
  }
  return 0;
}

int main(void) {
  int (*const scenarios[])(freia_data2d *, int) = {by_return,
                                                   by_goto,
                                                   by_break_and_continue,
                                                   out_of_a_switch,
                                                   out_of_nested_loops,
                                                   with_a_temporary_on_each_path,
                                                   through_many_optional_steps};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (int limit = 0; limit < 8; limit++) {
      freia_data2d *out = picture(limit);
      PRINT(scenarios[index](out, limit));
      SHOW(out);
    }
  return 0;
}
