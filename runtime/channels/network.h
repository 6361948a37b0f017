/* Opens, fills and frees networks, as <weft/processes.h> describes. */
#ifndef WEFT_RUNTIME_CHANNELS_NETWORK_H
#define WEFT_RUNTIME_CHANNELS_NETWORK_H

#include "runtime/channels/model.h"

/* The caller becomes its block. */
struct weft_network *weft_open_network(struct weft_tally *tally, struct weft_place place,
                                       const struct weft_deployment *deployment);

/* The block has reached its end. */
void weft_complete_network(struct weft_network *network);

/* For its block: runs the processes until all have returned, and frees the network. */
void weft_finish_network(struct weft_network *network);

#endif
