/* Opens, fills and frees networks, as <weft/processes.h> describes. */
#ifndef WEFT_RUNTIME_CHANNELS_NETWORK_H
#define WEFT_RUNTIME_CHANNELS_NETWORK_H

#include "runtime/channels/model.h"

/* For its block: runs the processes until all have returned, and frees the network. */
void weft_finish_network(struct weft_network *network);

#endif
