/* A look at who waits for whom. The caller holds the scheduler's lock. */
#ifndef WEFT_RUNTIME_CHANNELS_SURVEY_H
#define WEFT_RUNTIME_CHANNELS_SURVEY_H

#include "runtime/channels/model.h"

/* The processes that are parked at an end, listed through `survey.next`. In a stall, when nothing
 * runs, the outermost block is among them if it waits at one. */
struct weft_process *weft_list_waiting(struct weft_scheduler *scheduler, bool is_stall);

/* Sets each one's blocker, if that is known and waits too, and counts its waiters. */
void weft_link_waiting(struct weft_process *waiting);

/* Is done with each process that nobody waits for, again and again. That leaves the cycles. */
void weft_drop_bystanders(struct weft_process *waiting);

#endif
