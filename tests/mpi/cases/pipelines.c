/* A pipeline's stages run where its loop does.
 * away: 2 */
#include "tests/networks/cases/common.h"

#pragma weft process
static void refine(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);) {
    int sum = 0;
#pragma weft pipeline
    for (int i = 0; i < 20; i++) {
#pragma weft stage
      const int square = (value + i) * (value + i);
#pragma weft stage
      sum += square % 7;
    }
    put(out, sum);
  }
}

int main(void) {
#pragma weft pipeline
  for (int i = 0; i < 5; i++) {
#pragma weft stage
    const int cube = i * i * i;
#pragma weft stage
    printf("%d\n", cube);
  }
#pragma weft network
  {
    weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8);
    count_to(a, 50);
    refine(a, b);
    print_sum(b);
  }
  return 0;
}
