/* Gets parked processes going again. Both functions take the scheduler's lock. */
#ifndef WEFT_RUNTIME_CHANNELS_STALLS_H
#define WEFT_RUNTIME_CHANNELS_STALLS_H

#include "runtime/channels/model.h"

/* Nothing runs. True if the outermost block can go on; false if the processes should be run again.
 * If neither would help, it reports the deadlock. */
bool weft_resolve_stall(struct weft_scheduler *scheduler);

/* While others may run: makes up for missed wake-ups, and grows a channel in each cycle of waits.
 * It does nothing if the last watch was too recent. True if it woke a process. */
bool weft_watch_network(struct weft_scheduler *scheduler, long long now);

#endif
