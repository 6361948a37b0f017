/* Heat spreads from two burners through a plate whose rim is held at zero:
 * heat [STEPS [WIDTH HEIGHT]]. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

enum { MOST_STEPS = 1000000, LONGEST_SIDE = 30000 };
static const float WARM = 0.5F;

static void place_burner(float *burners, int width, int height, int left, int top, float power) {
  for (int y = top; y < top + height / 4; y++)
    for (int x = left; x < left + width / 4; x++)
      burners[y * width + x] = power;
}

static void diffuse(float *to, const float *from, int width, int height) {
  for (int y = 1; y < height - 1; y++) {
    const float *above = from + (y - 1) * width, *row = above + width, *below = row + width;
    for (int x = 1; x < width - 1; x++)
      to[y * width + x] = 0.2F * (above[x] + row[x - 1] + row[x] + row[x + 1] + below[x]);
  }
}

static void burn(float *plate, const float *burners, int count) {
  while (count-- > 0)
    *plate++ += *burners++;
}

/* Returns whichever of the two plates holds the result. */
static float *simulate(float *plate, float *next, const float *burners, int width, int height,
                       int steps) {
  const int cells = width * height;
#pragma weft tasks
  {
    for (int step = 0; step < steps; step++) {
      diffuse(next, plate, width, height);
      burn(next, burners, cells);

      float change = 0;
      for (int i = 0; i < cells; i++) {
        const float difference = fabsf(next[i] - plate[i]);
        if (difference > change)
          change = difference;
      }
      printf("step %d: greatest change %.9g", step, change);

      int warm = 0;
      for (int i = 0; i < cells; i++)
        warm += next[i] > WARM;
      printf(", %d warm cells\n", warm);

      float *const old = plate;
      plate = next;
      next = old;
    }
  }
  return plate;
}

static double total(const float *plate, int cells) {
  double sum = 0;
  for (int i = 0; i < cells; i++)
    sum += plate[i];
  return sum;
}

/* Zero unless the text is a number from 1 to `most`. */
static int number(const char *text, int most) {
  char *rest;
  const long value = strtol(text, &rest, 10);
  return *rest || value < 1 || value > most ? 0 : (int)value;
}

int main(int argc, char **argv) {
  const int steps = argc > 1 ? number(argv[1], MOST_STEPS) : 20;
  const int width = argc == 4 ? number(argv[2], LONGEST_SIDE) : 3000;
  const int height = argc == 4 ? number(argv[3], LONGEST_SIDE) : 2000;
  if (argc == 3 || argc > 4 || !steps || width < 8 || height < 8) {
    fprintf(stderr, "usage: %s [STEPS [WIDTH HEIGHT]], with sides of 8 to %d\n", argv[0],
            LONGEST_SIDE);
    return 2;
  }

  const size_t cells = (size_t)width * height;
  float *plate = calloc(3 * cells, sizeof *plate);
  if (!plate) {
    perror(argv[0]);
    return 1;
  }
  float *next = plate + cells, *burners = next + cells;
  place_burner(burners, width, height, width / 8, height / 8, 0.25F);
  place_burner(burners, width, height, width / 2, height / 2, 0.1F);
  const float *result = simulate(plate, next, burners, width, height, steps);
  printf("total heat %.17g\n", total(result, width * height));
  free(plate);
  return 0;
}
