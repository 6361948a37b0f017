/* Runs fibers on the workers of the pool. */
#ifndef WEFT_RUNTIME_CHANNELS_WORKERS_H
#define WEFT_RUNTIME_CHANNELS_WORKERS_H

#include "runtime/channels/model.h"

/* Gives the network's new fibers their homes, and asks for enough workers. */
void weft_house_fibers(struct weft_network *network);

/* Runs the processes of an outermost network until all have parked or returned. */
void weft_run_until_stall(struct weft_network *network);

#endif
