/* An endless loop of processes is stopped when its only reader has had enough.
 * away: 2
 * prints: 1 2 4 8 16 32 */
#include "tests/networks/cases/common.h"

#pragma weft process
static void copy(weft_channel *in, weft_channel *back, weft_channel *out) { /* moves */
  for (int value; get(in, &value);) {
    put(back, value);
    put(out, value);
  }
}

#pragma weft process
static void redouble(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, 2 * value % 1001);
  abort();
}

#pragma weft process
static void take(weft_channel *in, int count) {
  for (int value; count-- > 0 && get(in, &value);)
    printf("%d\n", value);
}

int main(void) {
#pragma weft network
  {
    weft_channel *on = weft_open("on", 4), *back = weft_open("back", 4);
    weft_channel *out = weft_open("out", 4);
    put(on, 1);
    copy(on, back, out);
    redouble(back, on);
    take(out, 6);
  }
  return 0;
}
