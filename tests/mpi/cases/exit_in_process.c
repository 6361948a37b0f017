/* The writer computes for ever after one small write, which must arrive all the same. Then the
 * reader's exit ends every rank.
 * away: 1
 * prints: 42 goodbye */
#include "tests/networks/cases/common.h"

#pragma weft process
static void write_then_spin(weft_channel *out, unsigned never) { /* moves */
  put(out, 42);
  for (volatile unsigned state = 0; state != never;)
    state += 2;
}

#pragma weft process
static void print_and_exit(weft_channel *in) {
  int value;
  get(in, &value);
  printf("%d\n", value);
  exit(0);
}

static void say_goodbye(void) {
  puts("goodbye");
}

int main(void) {
  atexit(say_goodbye);
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4096);
    write_then_spin(link, 1);
    print_and_exit(link);
  }
  return 1;
}
