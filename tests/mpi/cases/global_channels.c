/* Any process might use any of these channels, but Weft knows which does.
 * away: 6 */
#include "tests/networks/cases/common.h"

static weft_channel *links[4];

#pragma weft process
static void add(int stage) { /* moves */
  for (int value; get(links[stage], &value);)
    put(links[stage + 1], value + stage);
}

int main(void) {
#pragma weft network
  {
    for (int i = 0; i < 4; i++)
      links[i] = weft_open("link", 400);
    put(links[0], 1000);
    count_to(links[0], 100);
    for (int i = 0; i < 3; i++)
      add(i);
    print_sum(links[3]);
  }
#pragma weft network
  {
    for (int i = 0; i < 4; i++)
      links[i] = weft_open("link", 400);
    put(links[0], 1000); /* and no process writes there */
    for (int i = 0; i < 3; i++)
      add(i);
    print_sum(links[3]);
  }
  return 0;
}
