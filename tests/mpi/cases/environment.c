/* The rounding mode goes along, and the other rank takes on the locale.
 * away: 1 */
#include "tests/networks/cases/common.h"

#include <fenv.h>
#include <locale.h>
#include <math.h>

#pragma weft process
static void round_up(weft_channel *out, double value) { /* moves */
  put(out, (int)lrint(value));
}

int main(void) {
  setlocale(LC_ALL, "C.UTF-8");
  fesetround(FE_UPWARD);
#pragma weft network
  {
    weft_channel *link = weft_open("link", 4);
    round_up(link, at_run_time(9) / 4.0);
    print_sum(link);
  }
  return 0;
}
