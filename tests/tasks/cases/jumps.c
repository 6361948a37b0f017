/* Values that come out of switches, and of jumps that pass each other. */
#include "tests/tasks/support.h"

static int by_return(int kind) {
  switch (kind) {
  case 0:
    return 10;
  case 1:
    break;
  case 2:
    return 30;
  default:
    return 40;
  }
  return 20;
}

static int passing(int first, int second) {
  do {
    if (first > 0) {
      if (first & 1)
        break;
    }
    if (second)
      return 1;
  } while (0);
  return 2;
}

#pragma weft tasks
static int chosen_offset(int *out, int kind, int n) {
  int offset = 0;
  switch (kind) {
  case 0:
    offset = 1;
    break;
  case 1:
    offset = 5;
    /* fall through */
  case 2:
    offset += 2;
    break;
  default:
    offset = 9;
  }
  const int extra = by_return(kind) + passing(kind, n);
  for (int i = 0; i < n; i++) /* split */
    out[i + offset] += extra;
  return offset;
}

/* Only the first case has a place of its own. */
#pragma weft tasks
static void chosen_place(int *out, const int *kinds, int n) {
  for (int i = 0; i < n; i++) { /* serial */
    int place;
    switch (kinds[i] % 3) {
    case 0:
      place = i;
      break;
    default:
      place = 0;
      break;
    }
    out[place] = out[place] % 1000 * 3 + i;
  }
  for (int i = 0; i < n; i++) /* split */
    out[i] += by_return(kinds[i] % 4);
}

int main(void) {
  for (int kind = 0; kind < 4; kind++)
    TRY_VALUE(chosen_offset(ints[0], kind, 4000));
  TRY(chosen_place(ints[0], ints[1], SIZE));
}
