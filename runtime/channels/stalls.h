/* Gets parked processes going again. The last two functions need the scheduler's lock, and the
 * others are called without it. */
#ifndef WEFT_RUNTIME_CHANNELS_STALLS_H
#define WEFT_RUNTIME_CHANNELS_STALLS_H

#include "runtime/channels/model.h"

/* Nothing runs. True if the outermost block can go on; false if the processes should be run again.
 * If neither would help, it reports the deadlock. */
bool weft_resolve_stall(struct weft_scheduler *scheduler);

/* While others may run: makes up for missed wake-ups, and grows a channel in each cycle of waits.
 * It does nothing if the last watch was too recent. True if it woke a process. */
bool weft_watch_network(struct weft_scheduler *scheduler, long long now);

/* For a thread with nothing to do: makes up for a missed wake-up at this end, which may be NULL. */
void weft_recheck_wait(struct weft_scheduler *scheduler, const struct weft_end *end);

/* The steps of the first, for a network that other ranks share. Nothing runs on this one: true if
 * that is only for a missed wake-up. */
bool weft_wake_overslept(struct weft_scheduler *scheduler);
/* Nothing can run on any. It stops a process, grows a channel, closes an end, or dies. */
void weft_break_standstill(struct weft_scheduler *scheduler);

#endif
