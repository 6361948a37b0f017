/* Times what channels cost on this machine, on small networks of libweft's own. */
#ifndef WEFT_RUNTIME_PROFILE_PROBES_H
#define WEFT_RUNTIME_PROFILE_PROBES_H

#include <weft/profile.h>

/* In nanoseconds; NAN for one that could not be measured this time. One thread at a time. */
void weft_measure_costs(double costs[WEFT_HOST_COSTS]);

/* It sorts the values. */
double weft_lower_median(double *values, int count);

#endif
