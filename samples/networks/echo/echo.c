/* A filter with feedback: y[n] = x[n] + y[n - DELAY] / 2. The delay is the zeros that start out in
 * the loop. Usage: echo [SAMPLES]. It needs `weft cc`, since no order of the calls can run it. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

enum { DELAY = 8 };

/* In bytes. */
#ifndef CAPACITY
#define CAPACITY 64
#endif
#ifndef LOOP_CAPACITY
#define LOOP_CAPACITY (DELAY * sizeof(float))
#endif

#pragma weft process
static void clicks(weft_channel *out, long count) {
  for (long n = 0; n < count; n++) {
    const float x = n % 21 == 0 ? 1 : 0;
    weft_write(out, &x, sizeof x);
  }
}

#pragma weft process
static void mix(weft_channel *in, weft_channel *back, weft_channel *out) {
  float x, echo;
  while (weft_read(in, &x, sizeof x) && weft_read(back, &echo, sizeof echo)) {
    x += echo;
    weft_write(out, &x, sizeof x);
  }
}

#pragma weft process
static void tap(weft_channel *in, weft_channel *out, weft_channel *back) {
  float y = 0;
  for (int n = 0; n < DELAY; n++)
    weft_write(back, &y, sizeof y);
  while (weft_read(in, &y, sizeof y)) {
    weft_write(out, &y, sizeof y);
    y /= 2;
    weft_write(back, &y, sizeof y);
  }
}

#pragma weft process
static void print(weft_channel *in) {
  for (float y; weft_read(in, &y, sizeof y);)
    printf("%.9g\n", y);
}

int main(int argc, char **argv) {
  const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
#pragma weft network
  {
    weft_channel *dry = weft_open("dry", CAPACITY), *mixed = weft_open("mixed", CAPACITY);
    weft_channel *back = weft_open("back", LOOP_CAPACITY), *wet = weft_open("wet", CAPACITY);
    clicks(dry, count);
    mix(dry, back, mixed);
    tap(mixed, wet, back);
    print(wet);
  }
  return 0;
}
