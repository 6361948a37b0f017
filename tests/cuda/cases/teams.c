/* What a nest carries is merged twice: over the threads of a team, and then over the teams. Ties,
 * NaN and -0 must still come out as in order. */
#include "tests/tasks/support.h"

#include <math.h>

enum { WIDTH = 36, HEIGHT = 4, CELLS = WIDTH * HEIGHT };

static float cells[CELLS];
static int found_x, found_y;

#pragma weft tasks
static float first_greatest(float best) {
  int at_x = -1, at_y = -1;
  for (int y = 0; y < HEIGHT; y++) /* teams */
    for (int x = 0; x < WIDTH; x++)
      if (cells[y * WIDTH + x] > best) {
        best = cells[y * WIDTH + x];
        at_x = x;
        at_y = y;
      }
  found_x = at_x;
  found_y = at_y;
  return best;
}

#pragma weft tasks
static float last_least(float best) {
  int at_x = -1, at_y = -1;
  for (int y = 0; y < HEIGHT; y++) /* teams */
    for (int x = 0; x < WIDTH; x++)
      if (cells[y * WIDTH + x] <= best) {
        best = cells[y * WIDTH + x];
        at_x = x;
        at_y = y;
      }
  found_x = at_x;
  found_y = at_y;
  return best;
}

#pragma weft tasks
static float last_greatest(float best) {
  for (int y = 0; y < HEIGHT; y++) /* teams */
    for (int x = 0; x < WIDTH; x++)
      if (cells[y * WIDTH + x] >= best)
        best = cells[y * WIDTH + x];
  return best;
}

#pragma weft tasks
static float forgetful_greatest(float best) {
  for (int y = 0; y < HEIGHT; y++) /* teams */
    for (int x = 0; x < WIDTH; x++)
      best = best > cells[y * WIDTH + x] ? best : cells[y * WIDTH + x];
  return best;
}

#pragma weft tasks
static float last_below(float limit) {
  float last = 7;
  int count = 0;
  for (int y = 0; y < HEIGHT; y++) /* teams */
    for (int x = 0; x < WIDTH; x++)
      if (cells[y * WIDTH + x] < limit) {
        last = cells[y * WIDTH + x];
        count++;
      }
  found_x = count;
  return last;
}

int main(void) {
  static const float values[] = {NAN, -0.0F, 0.0F, -1, -INFINITY};
  float (*const searches[])(float) = {first_greatest, last_least, last_greatest, forgetful_greatest,
                                      last_below};
  uint32_t state = 1;
  for (int trial = 0; trial < 40; trial++) {
    const float usual = values[trial % COUNT(values)];
    for (int i = 0; i < CELLS; i++)
      cells[i] = next_random(&state) % 50 ? usual : values[next_random(&state) % COUNT(values)];
    for (int search = 0; search < COUNT(searches); search++) {
      const float result = searches[search](values[next_random(&state) % COUNT(values)]);
      printf("%d, %d: %a at %d, %d\n", trial, search, result, found_x, found_y);
    }
  }
}
