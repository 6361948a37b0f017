/* The faster methods are taken where they are right, and only there.
 * library operations: 0 */
#include "tests/programs/support.h"

static const int32_t square[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

/* says: sweeps for a convergence loop */
static void until_the_volume_rests(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume, previous;
  freia_aipo_global_vol(marker, &volume);
  do {
    previous = volume;
    freia_aipo_dilate_8c(marker, marker, square);
    freia_aipo_inf(marker, mask, marker);
    freia_aipo_global_vol(marker, &volume);
  } while (volume != previous);
}

/* says: sweeps for a convergence loop */
static void until_a_break(freia_data2d *marker, const freia_data2d *mask) {
  for (int64_t previous = -1;;) {
    int32_t volume;
    freia_cipo_geodesic_erode(marker, marker, mask, 6, 1);
    freia_aipo_global_vol(marker, &volume);
    if (previous == volume)
      break;
    previous = volume;
  }
}

/* says: sweeps for a convergence loop */
static void until_nothing_differs(freia_data2d *marker, const freia_data2d *mask) {
  freia_data2d *next = freia_common_create_data(mask->bpp, mask->widthWa, mask->heightWa);
  uint32_t difference = 1;
  while (difference > 0) {
    freia_cipo_geodesic_dilate(next, marker, mask, 4, 1);
    freia_aipo_global_sad(next, marker, &difference);
    freia_aipo_copy(marker, next);
  }
  freia_common_destruct_data(next);
}

/* says: sweeps for a convergence loop */
static void with_any_connexity(freia_data2d *marker, const freia_data2d *mask) {
  const int32_t connexity = 4 + 2 * (int32_t)(mask->widthWa % 3);
  freia_cipo_geodesic_reconstruct_dilate(marker, mask, connexity);
}

/* Without its centre a step can lower pixels too.
 * never says: sweeps for a convergence loop
 * says: several steps of a loop in each pass */
static void without_the_centre(freia_data2d *marker, const freia_data2d *mask) {
  static const int32_t east[9] = {0, 0, 0, 0, 0, 1, 0, 0, 0};
  int32_t volume = 0, previous;
  do {
    previous = volume;
    freia_aipo_dilate_8c(marker, marker, east);
    freia_aipo_inf(marker, marker, mask);
    freia_aipo_global_vol(marker, &volume);
  } while (volume != previous);
}

/* never says: sweeps for a convergence loop */
static void counting_its_steps(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = 0, previous, steps = 0;
  do {
    previous = volume;
    freia_cipo_geodesic_dilate(marker, marker, mask, 8, 1);
    freia_aipo_global_vol(marker, &volume);
    steps++;
  } while (volume != previous);
  freia_aipo_add_const(marker, marker, steps);
}

/* says: several steps of a loop in each pass */
static void a_counted_loop(freia_data2d *out, const freia_data2d *in) {
  for (uint32_t step = 0; step < in->heightWa; step++) {
    freia_aipo_erode_8c(out, out, square);
    freia_aipo_add(out, out, in);
  }
}

/* says: masks of one bit a pixel */
static void opening_before_a_threshold(freia_data2d *out, const freia_data2d *in) {
  freia_cipo_open(out, in, 8, 2);
  freia_aipo_threshold(out, out, 20, 45, true);
  freia_cipo_close(out, out, 8, 3);
}

/* never says: masks of one bit a pixel */
static void threshold_that_keeps_values(freia_data2d *out, const freia_data2d *in) {
  freia_cipo_open(out, in, 8, 2);
  freia_aipo_threshold(out, out, 20, 45, false);
  freia_cipo_close(out, out, 8, 3);
}

/* says: in 1 stage */
static void a_step_and_perhaps_another(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_erode_8c(out, in, square);
  if (in->widthWa > 100)
    freia_aipo_erode_8c(out, out, square);
}

/* On an odd last row its corner is mirrored, and the pixel beside that is not a neighbour. */
static void one_sided_hexagon(freia_data2d *out, const freia_data2d *in) {
  static const int32_t south_east[9] = {0, 0, 0, 0, 1, 1, 0, 1, 1};
  freia_aipo_dilate_6c(out, in, south_east);
}

/* The first step takes from one pixel what it gives to another, so the loop ends there. */
static void start_above_the_mask(void) {
  freia_data2d *marker = freia_common_create_data(8, 9, 1);
  freia_data2d *mask = freia_common_create_data(8, 9, 1);
  freia_common_draw_line(mask, 0, 0, 8, 0, 5);
  freia_common_set(marker, 0, 0, 10);
  APART(until_the_volume_rests)(marker, mask);
  PRINT(freia_common_get(marker, 1, 0));
  PRINT(freia_common_get(marker, 2, 0));
  freia_common_destruct_data(marker);
  freia_common_destruct_data(mask);
}

int main(void) {
  void (*const scenarios[])(freia_data2d *, const freia_data2d *) = {until_the_volume_rests,
                                                                     until_a_break,
                                                                     until_nothing_differs,
                                                                     with_any_connexity,
                                                                     without_the_centre,
                                                                     counting_its_steps,
                                                                     a_counted_loop,
                                                                     opening_before_a_threshold,
                                                                     threshold_that_keeps_values,
                                                                     a_step_and_perhaps_another,
                                                                     one_sided_hexagon};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (uint32_t shape = 0; shape < 4; shape++) {
      const uint32_t bpp = 8 << shape % 2;
      const int width = shape < 2 ? 37 : 701, height = shape < 2 ? 6 : 44;
      freia_data2d *out = sized_picture(shape, bpp, width, height);
      freia_data2d *in = sized_picture(7, bpp, width, height);
      scenarios[index](out, in);
      SHOW(out);
      freia_common_destruct_data(out);
      freia_common_destruct_data(in);
    }
  start_above_the_mask();
  return 0;
}
