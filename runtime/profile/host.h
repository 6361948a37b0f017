/* What channel calls, switches and wake-ups cost on this machine. */
#ifndef WEFT_RUNTIME_PROFILE_HOST_H
#define WEFT_RUNTIME_PROFILE_HOST_H

#include <stdio.h>

/* After an outermost network has run for so long. It measures the first time, and then whenever
 * that adds little to the networks' time. */
void weft_probe_host(long long nanoseconds);
/* As a field of the profile, if any were measured. */
void weft_print_host_costs(FILE *file);

#endif
