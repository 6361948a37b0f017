/* Globals that main() sets are sent again at each start of a network that runs in a loop.
 * away: 12 */
#include "tests/networks/cases/common.h"

#include <math.h>

static int gain;
static float weights[5000];
static const int primes[] = {2, 3, 5, 7};
static const float *const chosen[] = {weights, weights + 100};
static struct {
  const long *offsets;
  int count;
} settings;

#pragma weft process
static void weigh(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, (int)(100 * sqrtf(weights[value * 37 % 5000] + chosen[value % 2][3])) * gain);
}

#pragma weft process
static void shift(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, value * primes[value & 3] + (int)settings.offsets[value % settings.count]);
}

int main(void) {
  for (int round = 1; round <= 4; round++) {
    long *const offsets = calloc((size_t)round, sizeof *offsets);
    offsets[round - 1] = 11L * round;
    settings.offsets = offsets;
    settings.count = gain = round;
    for (int i = 0; i < 5000; i++)
      weights[i] += (float)(i % (round + 6));
#pragma weft network
    {
      weft_channel *a = weft_open("a", 64), *b = weft_open("b", 64), *c = weft_open("c", 64);
      count_to(a, 100 * round);
      weigh(a, b);
      shift(b, c);
      print_sum(c);
    }
    free(offsets);
  }
  return 0;
}
