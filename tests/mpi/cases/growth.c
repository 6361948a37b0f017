/* A channel of capacity 0 grows many times over, to hold all that comes before the signal.
 * away: 2 */
#include "tests/networks/cases/common.h"

#pragma weft process
static void fill_then_tell(weft_channel *items, weft_channel *done, int count) { /* moves */
  for (int i = 0; i < count; i++)
    put(items, i % 100);
  put(done, count);
}

#pragma weft process
static void await_then_pass(weft_channel *items, weft_channel *done, /* moves */
                            weft_channel *out) {
  int value;
  get(done, &value);
  do
    put(out, value);
  while (get(items, &value));
}

int main(void) {
#pragma weft network
  {
    weft_channel *items = weft_open("items", 0), *done = weft_open("done", 4);
    weft_channel *out = weft_open("out", 0);
    fill_then_tell(items, done, 1000000);
    await_then_pass(items, done, out);
    print_sum(out);
  }
  return 0;
}
