/* The life of an end: it is claimed by its first use, and closed when nobody is left to use it. */
#ifndef WEFT_RUNTIME_CHANNELS_ENDS_H
#define WEFT_RUNTIME_CHANNELS_ENDS_H

#include "runtime/channels/model.h"

/* Dies if the end is another's, or closed. It takes the scheduler's lock; the others need it. */
void weft_claim_end(struct weft_end *end, struct weft_process *self, struct weft_place place);

/* The same for a process on another rank, where the claim has been checked. */
void weft_assign_end(struct weft_end *end, struct weft_process *process);

void weft_close_end(struct weft_end *end);

/* The process has returned. */
void weft_close_ends_of(struct weft_process *process);

/* The block has reached its end, so what has no live candidate will never have one. */
void weft_close_unwanted_ends(struct weft_network *network);

/* The network is over, and the outer ends that it used are its block's again. */
void weft_return_borrowed_ends(struct weft_network *network);

#endif
