#include "tests/mpi/cases/several_files/filter.h"

int limits[2];

static int clamp(int value) {
  return value < limits[0] ? limits[0] : value > limits[1] ? limits[1] : value;
}

static int taps[3];

void make_taps(int seed) {
  for (int i = 0; i < 3; i++)
    taps[i] = seed + i;
}

void filter(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, clamp(value * taps[value % 3]));
}

void run_alone(void) {
#pragma weft network
  {
    weft_channel *a = weft_open("a", 16), *b = weft_open("b", 16);
    count_to(a, 30);
    filter(a, b);
    print_sum(b);
  }
}
