/* A channel orders the accesses to memory that Weft only warns of, so a copy would be stale.
 * away: 1 */
#include "tests/networks/cases/common.h"

static int squares[64];

#pragma weft process
static void fill(weft_channel *in, weft_channel *out) {
  for (int index; get(in, &index); put(out, index))
    squares[index] = index * index; /* stays: writes memory */
}

#pragma weft process
static void look_up(weft_channel *in, weft_channel *out) {
  for (int index; get(in, &index);)
    put(out, squares[index]); /* stays: another process may write what this reads */
}

int main(void) {
#pragma weft network
  {
    weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8), *c = weft_open("c", 8);
    count_to(a, 63);
    fill(a, b);
    look_up(b, c);
    print_sum(c);
  }
  return 0;
}
