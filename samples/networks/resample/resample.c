/* A sample-rate converter from a CD's 44.1 kHz to a DAT's 48 kHz, in stages that each turn a fixed
 * number of samples into another: 2/3, 2/7, 8/7 and 5/1 make 160/147. Usage: resample [SAMPLES]. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/network.h>

#pragma GCC diagnostic ignored "-Wunknown-pragmas" /* for a build without Weft */

#ifndef CAPACITY
#define CAPACITY 256 /* bytes */
#endif

enum { STAGES = 4, MOST = 8, PERIOD = 882 };

static const struct ratio {
  int made, taken;
} ratios[STAGES] = {{5, 1}, {8, 7}, {2, 3}, {2, 7}};

/* A triangle of 50 Hz. */
#pragma weft process
static void tone(weft_channel *out, long count) {
  for (long n = 0; n < count; n++) {
    const float x = (float)labs(n % PERIOD - PERIOD / 2) * 4 / PERIOD - 1;
    weft_write(out, &x, sizeof x);
  }
}

/* Interpolates between neighbours, so it runs one input sample late. */
#pragma weft process
static void convert(weft_channel *in, weft_channel *out, struct ratio ratio) {
  float x[MOST + 1] = {0}, y[MOST];
  while (weft_read(in, &x[1], ratio.taken * sizeof *x)) {
    for (int k = 0; k < ratio.made; k++) {
      const int whole = k * ratio.taken / ratio.made, rest = k * ratio.taken % ratio.made;
      y[k] = x[whole] + (x[whole + 1] - x[whole]) * (float)rest / (float)ratio.made;
    }
    weft_write(out, y, ratio.made * sizeof *y);
    x[0] = x[ratio.taken];
  }
}

#pragma weft process
static void print(weft_channel *in) {
  for (float y; weft_read(in, &y, sizeof y);)
    printf("%.6f\n", y);
}

int main(int argc, char **argv) {
  const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1470;
#pragma weft network
  {
    weft_channel *link[STAGES + 1];
    for (int i = 0; i <= STAGES; i++)
      link[i] = weft_open("link", CAPACITY);
    tone(link[0], count);
    for (int i = 0; i < STAGES; i++)
      convert(link[i], link[i + 1], ratios[i]);
    print(link[STAGES]);
  }
  return 0;
}
