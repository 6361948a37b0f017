/* cost() takes the place of the estimate, for better or worse.
 * without: --grain */
#include "tests/tasks/support.h"

/* says: rewritten as */
#pragma weft tasks
static void said_to_be_long(unsigned *results, unsigned seed) {
#pragma weft task cost(5000)
  results[0] = seed * 3;
#pragma weft task cost(5000)
  results[1] = seed * 5;
}

/* says: this code stays serial
 * never says: rewritten as */
#pragma weft tasks
static void estimated(unsigned *results, unsigned seed) {
#pragma weft task
  results[0] = seed * 3;
#pragma weft task
  results[1] = seed * 5;
}

/* says: stays serial
 * never says: rewritten as */
#pragma weft tasks
static void said_to_be_short(unsigned *values) {
#pragma weft task cost(0.5)
  for (unsigned i = 0; i < 1000000; i++) /* untouched */
    values[i] += i * i;
}

int main(void) {
  static unsigned values[1000000];
  said_to_be_long(values, 7);
  estimated(values + 2, 11);
  said_to_be_short(values);
  SHOW(values);
}
