/* A farm over MPI: workers draw the rows of a picture of the Mandelbrot set, which goes to stdout
 * as a PGM. They leave rank 0 with the view and the shades that main() has set.
 *
 *     weft cc --to mpi -O2 mandelbrot.c -o mandelbrot
 *     mpirun -np 4 ./mandelbrot [SIZE [STEPS [WORKERS]]] >picture.pgm */
#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

enum { LARGEST = 4096, MOST_WORKERS = 64, SHADES = 64, ROWS_AHEAD = 16 };

struct view {
  double left, top, width;
  int size, steps;
};

static unsigned char shades[SHADES];

#pragma weft process
static void deal(weft_channel *workers[], int count, int rows) {
  for (int row = 0; row < rows; row++)
    weft_write(workers[row % count], &row, sizeof row);
}

static unsigned char shade_at(double real, double imaginary, int steps) {
  double x = 0, y = 0;
  for (int step = 0; step < steps; step++) {
    const double next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
    if (x * x + y * y > 4)
      return shades[step % SHADES];
  }
  return 0;
}

#pragma weft process
static void draw(weft_channel *rows, weft_channel *pixels, struct view view) {
  const double pitch = view.width / view.size;
  unsigned char line[LARGEST];
  for (int row; weft_read(rows, &row, sizeof row);) {
    for (int column = 0; column < view.size; column++)
      line[column] = shade_at(view.left + column * pitch, view.top - row * pitch, view.steps);
    weft_write(pixels, line, (size_t)view.size);
  }
}

#pragma weft process
static void collect(weft_channel *workers[], int count, int size) {
  unsigned char line[LARGEST];
  printf("P5\n%d %d\n255\n", size, size);
  for (int row = 0; weft_read(workers[row % count], line, (size_t)size); row++)
    fwrite(line, 1, (size_t)size, stdout);
}

static int argument(int argc, char **argv, int position, int usual, int most) {
  const long value = position < argc ? strtol(argv[position], NULL, 10) : usual;
  if (value >= 1 && value <= most)
    return (int)value;
  fprintf(stderr, "mandelbrot: argument %d must be from 1 to %d\n", position, most);
  exit(2);
}

int main(int argc, char **argv) {
  const struct view view = {-2.25, 1.5, 3, argument(argc, argv, 1, 512, LARGEST),
                            argument(argc, argv, 2, 2000, 1 << 30)};
  const int count = argument(argc, argv, 3, 8, MOST_WORKERS);
  for (int shade = 0; shade < SHADES; shade++)
    shades[shade] = (unsigned char)(255 - (SHADES - shade) * (SHADES - shade) / 20);
#pragma weft network
  {
    weft_channel *rows[MOST_WORKERS], *pixels[MOST_WORKERS];
    for (int i = 0; i < count; i++) {
      rows[i] = weft_open("rows", ROWS_AHEAD * sizeof(int));
      pixels[i] = weft_open("pixels", ROWS_AHEAD * (size_t)view.size);
    }
    deal(rows, count, view.size);
    for (int i = 0; i < count; i++)
      draw(rows[i], pixels[i], view);
    collect(pixels, count, view.size);
  }
  return 0;
}
