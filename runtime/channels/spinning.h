/* Whether to spin before sleeping, and for how long. */
#ifndef WEFT_RUNTIME_CHANNELS_SPINNING_H
#define WEFT_RUNTIME_CHANNELS_SPINNING_H

#include <stdbool.h>

enum { WEFT_BRIEF_SPIN = 4000 }; /* nanoseconds */

/* Of the threads of all networks. One that has been woken counts, though it may lack a core. */
void weft_count_awake(int change);

/* False while those outnumber the cores: a spin would keep another from its work. */
bool weft_may_spin(void);

/* In nanoseconds, for one whose last so many spins have ended in sleep. */
long long weft_spin_allowance(unsigned vain_spins);

#endif
