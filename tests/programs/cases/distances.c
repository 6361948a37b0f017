/* Sums of erosions are distance transforms where that is right, and loops elsewhere.
 * library operations: 0 */
#include "tests/programs/support.h"

typedef int32_t scenario(freia_data2d *sum, freia_data2d *shapes);

/* says: a distance transform */
static int32_t until_the_volume_rests(freia_data2d *sum, freia_data2d *shapes) {
  int32_t volume, previous;
  freia_aipo_copy(sum, shapes);
  freia_aipo_global_vol(shapes, &volume);
  do {
    previous = volume;
    freia_cipo_erode(shapes, shapes, 8, 1);
    freia_aipo_add(sum, sum, shapes);
    freia_aipo_global_vol(shapes, &volume);
  } while (volume != previous);
  return volume;
}

/* says: a distance transform */
static int32_t by_the_cross_onto_a_picture(freia_data2d *sum, freia_data2d *shapes) {
  int32_t before, after;
  do {
    freia_aipo_global_vol(shapes, &before);
    freia_cipo_erode(shapes, shapes, 4, 1);
    freia_aipo_add(sum, shapes, sum);
    freia_aipo_global_vol(shapes, &after);
  } while (after < before);
  return after;
}

/* says: a distance transform */
static int32_t until_empty(freia_data2d *sum, freia_data2d *shapes) {
  int32_t least, greatest;
  freia_aipo_global_min(shapes, &least);
  freia_aipo_global_max(shapes, &greatest);
  if (least != 0)
    return -1;
  while (greatest > 0) {
    freia_aipo_add(sum, sum, shapes);
    freia_cipo_erode(shapes, shapes, 8, 1);
    freia_aipo_global_max(shapes, &greatest);
  }
  return greatest;
}

/* The first test may end it.
 * never says: a distance transform */
static int32_t from_another_volume(freia_data2d *sum, freia_data2d *shapes) {
  int32_t volume = 0, previous;
  do {
    previous = volume;
    freia_cipo_erode(shapes, shapes, 8, 1);
    freia_aipo_add(sum, sum, shapes);
    freia_aipo_global_vol(shapes, &volume);
  } while (volume != previous);
  return volume;
}

/* never says: a distance transform */
static int32_t counting_steps(freia_data2d *sum, freia_data2d *shapes) {
  int32_t before, after, steps = 0;
  do {
    freia_aipo_global_vol(shapes, &before);
    freia_cipo_erode(shapes, shapes, 8, 1);
    freia_aipo_add(sum, sum, shapes);
    freia_aipo_global_vol(shapes, &after);
    steps++;
  } while (after != before);
  return steps;
}

/* never says: a distance transform */
static int32_t two_erosions_at_a_time(freia_data2d *sum, freia_data2d *shapes) {
  int32_t before, after;
  do {
    freia_aipo_global_vol(shapes, &before);
    freia_cipo_erode(shapes, shapes, 8, 2);
    freia_aipo_add(sum, sum, shapes);
    freia_aipo_global_vol(shapes, &after);
  } while (after != before);
  return after;
}

/* Ones with a hole in every `spacing` pixels. `stray` replaces the last pixel. */
static void try_shapes(scenario *run, uint32_t bpp, int width, int height, int spacing, int stray) {
  freia_data2d *sum = sized_picture(1, bpp, width, height);
  freia_data2d *shapes = freia_common_create_data(bpp, width, height);
  for (int index = 0; index < width * height; index++)
    freia_common_set(shapes, index % width, index / width, index % spacing != 2);
  freia_common_set(shapes, width - 1, height - 1, stray);
  PRINT(run(sum, shapes));
  SHOW(sum);
  SHOW(shapes);
}

int main(void) {
  scenario *const scenarios[] = {
      until_the_volume_rests, by_the_cross_onto_a_picture, until_empty, from_another_volume,
      counting_steps,         two_erosions_at_a_time};
  static const int sizes[][2] = {{1, 1}, {37, 21}, {64, 9}, {129, 70}, {600, 3}, {2, 800}};
  static const int spacings[] = {1, 3, 41, 997, 100000};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
      for (size_t spacing = 0; spacing < sizeof spacings / sizeof *spacings; spacing++)
        for (int stray = -1; stray <= 2; stray++)
          for (uint32_t bpp = 8; bpp <= 16; bpp += 8)
            try_shapes(scenarios[index], bpp, sizes[size][0], sizes[size][1], spacings[spacing],
                       stray);
  return 0;
}
