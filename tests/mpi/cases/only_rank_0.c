/* Constructors, main(), exit handlers and destructors run once. stdin and the status are rank 0's.
 * away: 1
 * status: 7 */
#include "tests/networks/cases/common.h"

__attribute__((constructor)) static void first(void) {
  puts("constructor");
}

__attribute__((destructor)) static void last(void) {
  puts("destructor");
}

#pragma weft process
static void read_input(weft_channel *out) {
  for (int letter; (letter = getchar()) != EOF;) /* stays: I/O */
    put(out, letter);
}

#pragma weft process
static void square(weft_channel *in, weft_channel *out) { /* moves */
  for (int value; get(in, &value);)
    put(out, value * value);
}

int main(void) {
  puts("main");
#pragma weft network
  {
    weft_channel *a = weft_open("a", 4), *b = weft_open("b", 4);
    read_input(a);
    square(a, b);
    print_sum(b);
  }
  return 7;
}
