/* Stops the processes whose work nobody will see.
 *
 * A process is needed if it has effects, has no write end at all, or may write to a channel whose
 * reader is live and needed. The others are stopped, provided that one of them has lost a reader:
 * processes that merely wait for each other are in a deadlock. */
#ifndef WEFT_RUNTIME_CHANNELS_STOPPING_H
#define WEFT_RUNTIME_CHANNELS_STOPPING_H

#include "runtime/channels/model.h"

/* Does nothing to one that has returned, or is stopping. */
void weft_stop(struct weft_process *process);

/* Looks only at the process's own ports, which is enough along a chain. It may be NULL. */
void weft_stop_if_unheard(struct weft_process *process);

/* Looks at the whole network. True if it stopped some process. */
bool weft_sweep_network(struct weft_network *network);

/* After a dropped write: sweeps wherever that may stop the caller. Unlike those above, which need
 * the scheduler's lock, this takes it. */
void weft_sweep_around(struct weft_process *self);

#endif
