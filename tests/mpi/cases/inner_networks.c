/* A network inside a process runs on rank 0, with channels to other ranks. So does one whose block
 * waits.
 * away: 1
 * prints: 5150 55
 * says: the network stayed on rank 0 (it lies inside a process)
 * says: the network stayed on rank 0 (its block waited on a channel) */
#include "tests/networks/cases/common.h"

#pragma weft process
static void increment(weft_channel *in, weft_channel *out) {
  for (int value; get(in, &value);)
    put(out, value + 1);
}

#pragma weft process
static void nest(weft_channel *in) {
#pragma weft network
  { /* stays: holds this network */
    weft_channel *inner = weft_open("inner", 8);
    increment(in, inner);
    print_sum(inner);
  }
}

int main(void) {
#pragma weft network
  {
    weft_channel *outer = weft_open("outer", 8);
    count_to(outer, 100);
    nest(outer);
  }
  int sum = 0;
#pragma weft network
  {
    weft_channel *link = weft_open("link", 8);
    count_to(link, 10);
    for (int value; get(link, &value);)
      sum += value;
  }
  printf("%d\n", sum);
  return 0;
}
