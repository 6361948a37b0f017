/* The records of instrumented networks. Each holds all the runs of one. */
#ifndef WEFT_RUNTIME_PROFILE_NETWORKS_H
#define WEFT_RUNTIME_PROFILE_NETWORKS_H

#include "runtime/channels/model.h"

/* The network must have a record. */
void weft_give_recorder(struct weft_network *network, struct weft_process *process);
/* Of one with a recorder, once it has an exact name. */
void weft_record_name(const struct weft_process *process);
/* Once its block has reached its end. */
void weft_record_block(struct weft_network *network);
/* Once its processes have returned. Gives the nanoseconds of the run. */
long long weft_record_run(struct weft_network *network);

#endif
