/* Makes and frees the processes and channels of a network. */
#ifndef WEFT_RUNTIME_CHANNELS_MEMBERS_H
#define WEFT_RUNTIME_CHANNELS_MEMBERS_H

#include "runtime/channels/model.h"

/* Before any has run: those that are elsewhere are to get no turn, and no thread. */
void weft_set_aside_absent(struct weft_network *network);

/* The caller holds the scheduler's lock. */
void weft_free_members(struct weft_network *network);

#endif
