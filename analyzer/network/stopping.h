/* Which processes libweft stops, once their output has nowhere to go. */
#ifndef ANALYZER_NETWORK_STOPPING_H
#define ANALYZER_NETWORK_STOPPING_H

#include "analyzer/network/rehearsal.h"

/* Those that are live, have no effects, and feed none that has. `is_live` goes by process. */
struct process_numbers find_unneeded(struct arena *arena, const struct network *network,
                                     const struct course *courses, const bool *is_live);

#endif
