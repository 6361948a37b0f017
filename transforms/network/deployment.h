/* What a network's generated tables tell the runtime, beyond its placement. */
#ifndef TRANSFORMS_NETWORK_DEPLOYMENT_H
#define TRANSFORMS_NETWORK_DEPLOYMENT_H

#include "transforms/network/placement.h"

struct deployment {
  bool tells_holders; /* of the channels' ends, which the runtime could not learn from their use */

  /* If it is placed: */
  int *cores;      /* by process, counted through all domains; -1 leaves it to the runtime */
  bool *is_sized;  /* by channel: its capacity does not wait for an image's size */
  bool pins_cores; /* they are this machine's, and the mapping names one for every process */
};

struct deployment plan_deployment(struct arena *arena, const struct network *network);

#endif
