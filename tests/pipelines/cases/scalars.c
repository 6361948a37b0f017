/* The three kinds of loop; values that cross stages, stay in one, or outlive the loop. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas"

static unsigned mix(unsigned x) {
  for (int round = 0; round < 200; round++)
    x = (x ^ x >> 7) * 2654435761U + 1;
  return x;
}

static void counted(int count) {
  unsigned seed = 1, total = 0, last = 7, x = 0;
  int i;
#pragma weft pipeline
  for (i = 0; i < count; i++) {
#pragma weft stage name(make)
    seed = seed * 69069 + 1;
    x = seed >> 3;
#pragma weft stage name(work) replicate(3) cost(2)
    last = mix(x + (unsigned)i);
#pragma weft stage name(sum)
    total = total * 31 + last;
  }
  printf("%d %u %u %u %u\n", i, seed, total, last, x);
}

enum { WORKERS = 2 };

static void declared(void) {
  typedef struct {
    int key;
    double weights[3];
  } item;
  enum { LIMIT = 500 };
  double sum = 0;
#pragma weft pipeline
  for (int i = 0, down = LIMIT; i < down; i++, down--) {
    const item made = {i, {i * 0.5, down, 1}};
    int spare;
#pragma weft stage replicate(WORKERS)
    const double root = sqrt(made.weights[0] + made.weights[1]);
    spare = made.key % 7;
#pragma weft stage replicate(WORKERS + 1)
    item changed = made;
    changed.weights[2] = root + spare;
#pragma weft stage
    sum += changed.weights[2];
    printf("%s:%d: %d %.17g\n", __func__, __LINE__, changed.key, sum);
  }
}

static void tested_last(void) {
  unsigned state = 9, value, highest = 0;
#pragma weft pipeline
  do {
    state = mix(state);
#pragma weft stage
    value = state % 1000;
#pragma weft stage
    if (value > highest)
      highest = value;
  } while (state % 300 != 0);
  printf("%u %u %u\n", state, value, highest);
}

/* Each iteration has an element of its own, so nothing is copied. */
static void sliced(int count) {
  static unsigned results[4000];
  unsigned *rows = malloc(3 * sizeof *rows * (size_t)count), total = 0;
#pragma weft pipeline
  for (int i = 0; i < count; i++) {
#pragma weft stage replicate(2)
    results[i] = mix((unsigned)i);
#pragma weft stage replicate(2)
    for (int k = 0; k < 3; k++)
      rows[3 * i + k] = mix(results[i] + (unsigned)k);
  }
  for (int i = 0; i < 3 * count; i++)
    total = total * 3 + rows[i] + results[i / 3];
  printf("%u\n", total);
  free(rows);
}

/* Two parts of one array: only the counter's range shows the guard that they are apart. */
static void halves(const unsigned *in, unsigned *out, int count) {
#pragma weft pipeline
  for (int i = 0; i < count; i++) {
#pragma weft stage replicate(2)
    out[i] = mix(in[i] + (unsigned)i);
  }
}

static void library_state(void) {
  double total = 0;
  errno = 0;
  feclearexcept(FE_ALL_EXCEPT);
  srand(3);
#pragma weft pipeline
  for (int i = 0; i < 100; i++) {
    const int draw = rand() % 50;
#pragma weft stage replicate(2)
    const double y = i == 60 ? log(draw - 100.0) : i == 20 ? exp(draw + 1000.0) : draw;
#pragma weft stage
    total += isfinite(y) ? y : 0;
  }
  printf("%g %d %d %d\n", total, errno, fetestexcept(FE_INVALID | FE_OVERFLOW), rand());
}

int main(void) {
  counted(0);
  counted(1);
  counted(3000);
  declared();
  tested_last();
  sliced(4000);
  unsigned both[200] = {3};
  halves(both + 1, both + 100, 99);
  printf("%u %u\n", both[100], both[198]);
  library_state();
  return 0;
}
