#include "tests/networks/cases/common.h"

extern int limits[];

void make_taps(int seed);
#pragma weft process
void filter(weft_channel *in, weft_channel *out);
void run_alone(void);
