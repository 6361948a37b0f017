/* The statistics add up what all ranks have counted, in every run of a network.
 * away: 6
 * says: weft_refine_1: ran 0, fell back 30 (it is inside a network or another pipeline) */
#include "tests/networks/cases/common.h"

#pragma weft process
static void refine(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);) {
    int sum = 0;
#pragma weft pipeline
    for (int i = 0; i < 4; i++) {
#pragma weft stage
      const int square = (value + i) * (value + i);
#pragma weft stage
      sum += square % 7;
    }
    put(out, sum);
  }
}

int main(void) {
  for (int run = 0; run < 2; run++) {
#pragma weft network
    {
      weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8);
      weft_channel *c = weft_open("c", 8), *d = weft_open("d", 8);
      count_to(a, 5);
      refine(a, b);
      refine(b, c);
      refine(c, d);
      print_sum(d);
    }
  }
  return 0;
}
