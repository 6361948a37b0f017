/* One loop in every spelling. Each returns what it counted.
 * library operations: 0 */
#include "tests/programs/support.h"

#include <fenv.h>

static int32_t grow(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume;
  freia_cipo_geodesic_dilate(marker, marker, mask, 8, 1);
  freia_aipo_global_vol(marker, &volume);
  return volume;
}

static int with_do(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = 0, previous;
  do {
    previous = volume;
    volume = grow(marker, mask);
  } while (volume != previous);
  return volume;
}

static int with_while(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = 0, previous = -1, steps = 0;
  while (previous != volume) {
    previous = volume;
    volume = grow(marker, mask);
    steps++;
  }
  return steps;
}

static int with_break(freia_data2d *marker, const freia_data2d *mask) {
  for (int32_t previous = -1;;) {
    const int32_t volume = grow(marker, mask);
    if (volume == previous)
      break;
    previous = volume;
  }
  return 0;
}

static int in_the_condition(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume, previous = 0;
  while ((volume = grow(marker, mask)) > previous)
    previous = volume;
  return previous;
}

static int with_a_flag_and_a_limit(freia_data2d *marker, const freia_data2d *mask) {
  bool changed = true;
  int32_t previous = 0, steps;
  for (steps = 0; changed && steps < 5; ++steps) {
    const int32_t volume = grow(marker, mask);
    changed = volume - previous;
    previous = volume;
  }
  return steps;
}

static int with_a_tolerance(freia_data2d *marker, const freia_data2d *mask) {
  for (int32_t previous = 1; true;) {
    const int32_t volume = grow(marker, mask);
    if ((double)(volume - previous) / previous < 0.1)
      return previous;
    previous = volume;
  }
}

static int with_goto(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = 0, previous;
again:
  previous = volume;
  volume = grow(marker, mask);
  if (volume != previous)
    goto again;
  return volume;
}

static int with_a_copy(freia_data2d *marker, const freia_data2d *mask) {
  uint32_t difference;
  do {
    freia_data2d *before = blank();
    freia_aipo_copy(before, marker);
    grow(marker, mask);
    freia_aipo_global_sad(before, marker, &difference);
    freia_common_destruct_data(before);
  } while (difference);
  return 0;
}

static int with_recursion(freia_data2d *marker, const freia_data2d *mask) {
  int32_t before;
  freia_aipo_global_vol(marker, &before);
  const int32_t after = grow(marker, mask);
  return after == before ? 0 : 1 + with_recursion(marker, mask);
}

/* One more step would divide by zero. */
static int with_a_division(freia_data2d *marker, const freia_data2d *mask) {
  int32_t left = (int32_t)mask->heightWa / 7, total = 0;
  do
    total += grow(marker, mask) / left;
  while (--left > 0);
  return total;
}

/* One more step would raise a flag. */
static int with_a_real_division(freia_data2d *marker, const freia_data2d *mask) {
  feclearexcept(FE_DIVBYZERO);
  int32_t left = (int32_t)mask->heightWa / 7;
  double total = 0, divisor = left;
  do {
    grow(marker, mask);
    total += 6 / divisor;
    divisor -= 1;
  } while (--left > 0);
  PRINT(total);
  return fetestexcept(FE_DIVBYZERO);
}

static int by_the_library(freia_data2d *marker, const freia_data2d *mask) {
  return freia_cipo_geodesic_reconstruct_dilate(marker, mask, 8);
}

int main(void) {
  int (*const scenarios[])(freia_data2d *, const freia_data2d *) = {
      with_do,          with_while,          with_break,  in_the_condition, with_a_flag_and_a_limit,
      with_a_tolerance, with_goto,           with_a_copy, with_recursion,   by_the_library,
      with_a_division,  with_a_real_division};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (int brightness = 0; brightness <= 200; brightness += 200) {
      freia_data2d *marker = blank();
      freia_common_set(marker, 3, 4, brightness);
      PRINT(scenarios[index](marker, picture(1)));
      SHOW(marker);
    }
  return 0;
}
