/* Which processes libweft stops, once their output has nowhere to go. */
#ifndef ANALYZER_NETWORK_STOPPING_H
#define ANALYZER_NETWORK_STOPPING_H

#include "analyzer/network/network.h"

enum standing { STANDING_ENDED, STANDING_UNNEEDED, STANDING_NEEDED };

/* It is made once and asked often, as in each state of the search for deadlock. */
struct stopper {
  const struct network *network;
  const struct process_channels *channels;
  enum standing *standings; /* by process */
  int *pending;
};

struct stopper new_stopper(struct arena *arena, const struct network *network,
                           const struct process_channels *channels);

/* To be told of every process before each question. */
static inline void set_standing(const struct stopper *stopper, int process, bool has_ended) {
  stopper->standings[process] = has_ended                                ? STANDING_ENDED
                                : stopper->channels[process].has_effects ? STANDING_NEEDED
                                                                         : STANDING_UNNEEDED;
}

/* Those that are live, have no effects, and feed none that has; but none until one of them has lost
 * a reader. The list lasts until the next question. */
struct process_numbers find_unneeded(const struct stopper *stopper);

#endif
