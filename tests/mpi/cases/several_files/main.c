/* Networks in two files, and a process that reads static variables which its starter cannot name.
 * away: 5 */
#include "tests/mpi/cases/several_files/filter.h"

#pragma weft process
static void scale(weft_channel *in, weft_channel *out);
static void set_factor(int value);

static void add_stages(weft_channel *in, weft_channel *middle, weft_channel *out) {
  filter(in, middle);
  scale(middle, out);
}

int main(void) {
  limits[0] = 10;
  limits[1] = 200;
  make_taps(3);
  set_factor(9);
#pragma weft network
  {
    weft_channel *a = weft_open("a", 16), *b = weft_open("b", 16), *c = weft_open("c", 16);
    count_to(a, 99);
    add_stages(a, b, c);
    print_sum(c);
  }
  make_taps(5);
  run_alone();
  return 0;
}

static int factor;

static void set_factor(int value) {
  factor = value;
}

static void scale(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, value * factor);
}
