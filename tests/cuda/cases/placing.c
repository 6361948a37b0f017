/* At the default grain the scheduler counts the copies, and the guard the work.
 * without: --grain */
#include "tests/tasks/support.h"

enum { LENGTH = 1 << 16, ROUNDS = 150 };

static uint32_t input[LENGTH], output[LENGTH];

/* says: with the copies counted, the cores are quicker */
#pragma weft tasks
static void light(uint32_t *out, const uint32_t *in, int n) {
  for (int i = 0; i < n; i++) /* cores */
    out[i] = in[i] + 1;
}

/* on cores: too little work for a GPU */
#pragma weft tasks
static void heavy(uint32_t *out, const uint32_t *in, int n) {
  for (int i = 0; i < n; i++) { /* kernel */
    uint32_t value = in[i];
    for (int round = 0; round < ROUNDS; round++)
      value = value * 1664525 + (value >> 7);
    out[i] = value;
  }
}

/* says: through a table of pointers */
#pragma weft tasks
static void by_rows(uint32_t **rows, int w, int h) {
  for (int y = 0; y < h; y++) /* cores */
    for (int x = 0; x < w; x++)
      rows[y][x] += (uint32_t)(x * y);
}

int main(void) {
  static uint32_t large[1 << 21];
  uint32_t *rows[512];
  fill_ints((int *)input, LENGTH, 1);
  heavy(output, input, LENGTH);
  heavy(input, output, LENGTH / 100);
  light(large + COUNT(large) / 2, large, COUNT(large) / 2);
  for (int y = 0; y < COUNT(rows); y++)
    rows[y] = &large[y * 4096L];
  by_rows(rows, 4096, COUNT(rows));
  SHOW(input);
  SHOW(output);
  SHOW(large);
}
