/* Reads that no expression in a body shows, or that lie before where a pointer leads.
 * away: 6 */
#include "tests/networks/cases/common.h"

#pragma GCC diagnostic ignored "-Wvla"

enum { COUNT = 1 << 16, FAR = 5000 };

static int width;
static int *const weights = (int[]){1, 2}; /* stays: cannot send this variable */

static int cell_at(int row, int cells[][width]) {
  return cells[row][1];
}

static int third_row(const int *size, int cells[][*size]) { /* stays: follow 'size' */
  return cells[2][1];
}

#pragma weft process
static void by_rows(weft_channel *out, void *cells) { /* moves */
  put(out, cell_at(2, cells));
}

#pragma weft process
static void by_size(weft_channel *out, const int *size, void *cells) {
  put(out, third_row(size, cells));
}

#pragma weft process
static void by_weight(weft_channel *out) {
  put(out, weights[1]);
}

#pragma weft process
static void by_remainder(weft_channel *out, const int *middle, int period) { /* moves */
  for (int i = -4; i < 4; i++)
    put(out, middle[(long)(i % period) * FAR]);
}

#pragma weft process
static void by_offset(weft_channel *out, const int *middle, size_t offset) { /* moves */
  put(out, middle[offset + 1]);
}

#pragma weft process
static void by_steps(weft_channel *out, const int *middle, int step) { /* moves */
  for (int i = 0; i < 1; i += step) {
    put(out, middle[i]);
    if (i < -FAR)
      break;
  }
}

#pragma weft process
static void print_each(weft_channel *in, weft_channel *other) {
  print_sum(in);
  print_sum(other);
}

int main(void) {
  int *const cells = calloc(COUNT, sizeof *cells), *const middle = cells + COUNT / 2;
  const int size = width = 100;
  for (int i = 0; i < COUNT; i++)
    cells[i] = i;
  weights[1] = 40;
#pragma weft network
  {
    weft_channel *a = weft_open("a", 64), *b = weft_open("b", 64);
    by_size(a, &size, cells);
    by_weight(b);
    print_each(a, b);
  }
  for (int round = 0; round < 2; round++) {
#pragma weft network
    {
      weft_channel *a = weft_open("a", 64), *b = weft_open("b", 64);
      by_rows(a, cells);
      by_remainder(b, middle, 3);
      print_each(a, b);
    }
    width *= 2;
  }
#pragma weft network
  {
    weft_channel *a = weft_open("a", 64), *b = weft_open("b", 64);
    by_offset(a, middle, (size_t)-FAR);
    by_steps(b, middle, -FAR);
    print_each(a, b);
  }
  free(cells);
  return 0;
}
