/* A channel orders the accesses to memory that Weft cannot prove shared, so a copy would be stale.
 * away: 2 */
#include "tests/networks/cases/common.h"

static int squares[64];

#pragma weft process
static void fill(weft_channel *in, weft_channel *out) {
  for (int index; get(in, &index); put(out, index))
    squares[index] = index * index; /* stays: writes memory */
}

#pragma weft process
static void look_up(weft_channel *in, weft_channel *out) {
  for (int index; get(in, &index);)
    put(out, squares[index]); /* stays: another process may write what this reads */
}

#pragma weft process
static void fill_at(weft_channel *in, weft_channel *out, int *cells) {
  for (int index; get(in, &index); put(out, index))
    cells[index] = 3 * index; /* stays: writes memory */
}

#pragma weft process
static void look_at(weft_channel *in, weft_channel *out, const int *cells) {
  for (int index; get(in, &index);)
    put(out, cells[index]); /* stays: from what 'fill_at' writes */
}

static void run_on(int *written, const int *read) {
#pragma weft network
  {
    weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8), *c = weft_open("c", 8);
    count_to(a, 63);
    fill_at(a, b, written);
    look_at(b, c, read);
    print_sum(c);
  }
}

int main(void) {
  run_on(squares, squares);
#pragma weft network
  {
    weft_channel *a = weft_open("a", 8), *b = weft_open("b", 8), *c = weft_open("c", 8);
    count_to(a, 63);
    fill(a, b);
    look_up(b, c);
    print_sum(c);
  }
  return 0;
}
