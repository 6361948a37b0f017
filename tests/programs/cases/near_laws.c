/* Each of these lacks one condition of a law that would simplify it.
 * library operations: 0 */
#include "tests/programs/support.h"

static const int32_t east[9] = {0, 0, 0, 0, 1, 1, 0, 0, 0};

/* ---- Common subexpressions ---- */

static void one_sum_at_two_depths(freia_data2d *out, const freia_data2d *in) {
  freia_data2d *narrow = freia_common_create_data(8, WIDTH, HEIGHT);
  freia_data2d *wide = freia_common_create_data(16, WIDTH, HEIGHT);
  int32_t narrow_volume, wide_volume;
  freia_aipo_cast(narrow, in);
  freia_aipo_cast(wide, in);
  freia_aipo_add_const(narrow, narrow, 200);
  freia_aipo_add_const(wide, wide, 200);
  freia_aipo_global_vol(narrow, &narrow_volume);
  freia_aipo_global_vol(wide, &wide_volume);
  freia_aipo_add_const(out, out, (wide_volume - narrow_volume) % 251);
  freia_common_destruct_data(narrow);
  freia_common_destruct_data(wide);
}

/* ---- Algebra ---- */

static void selected_by_kept_values(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_threshold(out, out, 50, 150, false);
  freia_aipo_replace_const(out, out, in, 100);
}

static void subtracted_from_a_constant(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_set_constant(out, 9);
  freia_aipo_sub(out, out, in);
  freia_aipo_sub_const(out, out, 5);
}

static void extreme_at_one_depth(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_set_constant(out, 255);
  freia_aipo_inf(out, out, in);
}

/* At the border a kernel without its centre may find no pixel. */
static void flat_without_the_centre(freia_data2d *out, const freia_data2d *in) {
  static const int32_t west[9] = {0, 0, 0, 1, 0, 0, 0, 0, 0};
  freia_aipo_set_constant(out, 9);
  freia_aipo_erode_8c(out, out, west);
  freia_aipo_add(out, out, in);
}

/* ---- Constants that seem to follow the depth ---- */

static void limited_by_the_depth_of_another(freia_data2d *out, const freia_data2d *in) {
  freia_data2d *wide = freia_common_create_data(16, WIDTH, HEIGHT);
  freia_aipo_cast(wide, in);
  freia_aipo_add_const(wide, wide, 100);
  freia_aipo_inf_const(wide, wide, in->bpp == 16 ? INT16_MAX : UINT8_MAX);
  freia_aipo_sub_const(wide, wide, 100);
  freia_aipo_cast(out, wide);
  freia_common_destruct_data(wide);
}

static void limited_at_both_depths(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_inf_const(out, in, in->bpp == 16 ? 1000 : 100);
  freia_aipo_not(out, out);
}

/* ---- Images that seem to lie under their source ---- */

/* says: sweeps for a convergence loop */
static void dilated_further_than_eroded(freia_data2d *out, const freia_data2d *in) {
  freia_cipo_erode(out, in, 8, 1);
  freia_cipo_dilate(out, out, 8, 2);
  freia_cipo_geodesic_reconstruct_dilate(out, in, 8);
}

static void dilated_to_the_same_side(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_erode_8c(out, in, east);
  freia_aipo_dilate_8c(out, out, east);
  freia_aipo_inf(out, out, in);
}

static void eroded_without_the_centre(freia_data2d *out, const freia_data2d *in) {
  static const int32_t sides[9] = {0, 0, 0, 1, 0, 1, 0, 0, 0};
  freia_aipo_erode_8c(out, in, sides);
  freia_aipo_inf(out, out, in);
}

static void lowered_by_less_than_nothing(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_subsat_const(out, in, -7);
  freia_aipo_inf(out, out, in);
}

static void joined_with_another(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_sup(out, out, in);
  freia_aipo_subsat_const(out, out, 7);
  freia_aipo_inf(out, out, in);
}

/* ---- Windows and masks ---- */

static void along_both_diagonals(freia_data2d *out, const freia_data2d *in) {
  static const int32_t falling[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  static const int32_t rising[9] = {0, 0, 1, 0, 1, 0, 1, 0, 0};
  freia_aipo_dilate_8c(out, in, falling);
  freia_aipo_dilate_8c(out, out, rising);
}

/* The `or` of two grey pixels may be above both.
 * says: masks of one bit a pixel */
static void or_of_greys(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_or(out, out, in);
  freia_cipo_dilate(out, out, 8, 2);
  freia_aipo_threshold(out, out, 254, INT16_MAX, true);
  freia_cipo_open(out, out, 8, 3);
}

/* says: masks of one bit a pixel */
static void and_of_greys(freia_data2d *out, const freia_data2d *in) {
  freia_aipo_and(out, out, in);
  freia_cipo_dilate(out, out, 8, 2);
  freia_aipo_threshold(out, out, 150, INT16_MAX, true);
  freia_cipo_open(out, out, 8, 3);
}

/* ---- Loops that stop short of a reconstruction, or go beyond it ---- */

/* never says: sweeps for a convergence loop */
static void eroded_while_it_rises(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = INT32_MIN, previous;
  do {
    previous = volume;
    freia_cipo_geodesic_erode(marker, marker, mask, 8, 1);
    freia_aipo_global_vol(marker, &volume);
  } while (volume > previous);
}

/* never says: sweeps for a convergence loop */
static void two_steps_over_the_mask(freia_data2d *marker, const freia_data2d *mask) {
  int32_t volume = 0, previous;
  do {
    previous = volume;
    freia_aipo_dilate_8c(marker, marker, east);
    freia_aipo_dilate_8c(marker, marker, east);
    freia_aipo_inf(marker, marker, mask);
    freia_aipo_global_vol(marker, &volume);
  } while (volume != previous);
}

/* The marker starts above this row, and its first step keeps its volume, so the loop ends there. */
static void start_above_the_mask(void) {
  static const int32_t row[] = {5, 9, 5, 7, 4, 8, 9, 0, 6};
  freia_data2d *marker = freia_common_create_data(8, 9, 1);
  freia_data2d *mask = freia_common_create_data(8, 9, 1);
  for (int x = 0; x < 9; x++)
    freia_common_set(mask, x, 0, row[x]);
  APART(dilated_further_than_eroded)(marker, mask);
  SHOW(marker);
  freia_common_destruct_data(marker);
  freia_common_destruct_data(mask);
}

/* At 16 bits, half of its pixels are negative. */
static freia_data2d *spread_picture(uint32_t seed, uint32_t bpp) {
  freia_data2d *image = sized_picture(seed, bpp, WIDTH, HEIGHT);
  for (int y = 0; bpp == 16 && y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      freia_common_set(image, x, y, (freia_common_get(image, x, y) - 114) * 250);
  return image;
}

int main(void) {
  void (*const scenarios[])(freia_data2d *,
                            const freia_data2d *) = {one_sum_at_two_depths,
                                                     selected_by_kept_values,
                                                     subtracted_from_a_constant,
                                                     extreme_at_one_depth,
                                                     flat_without_the_centre,
                                                     limited_by_the_depth_of_another,
                                                     limited_at_both_depths,
                                                     dilated_to_the_same_side,
                                                     eroded_without_the_centre,
                                                     lowered_by_less_than_nothing,
                                                     joined_with_another,
                                                     along_both_diagonals,
                                                     or_of_greys,
                                                     and_of_greys,
                                                     eroded_while_it_rises,
                                                     two_steps_over_the_mask};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (uint32_t bpp = 8; bpp <= 16; bpp += 8) {
      freia_data2d *out = spread_picture(1, bpp), *in = spread_picture(2, bpp);
      scenarios[index](out, in);
      printf("%zu at %u bits: ", index, bpp);
      SHOW(out);
      freia_common_destruct_data(out);
      freia_common_destruct_data(in);
    }
  start_above_the_mask();
  return 0;
}
