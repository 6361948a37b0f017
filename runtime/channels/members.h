/* Makes and frees the processes and channels of a network. */
#ifndef WEFT_RUNTIME_CHANNELS_MEMBERS_H
#define WEFT_RUNTIME_CHANNELS_MEMBERS_H

#include "runtime/channels/model.h"

/* True if it has one, or now gets it. */
bool weft_give_stack(struct weft_process *process);

/* Takes all rings and stacks, before any process has run. Returns NULL, or what was lacking; the
 * processes then count as gone. */
const char *weft_equip_members(struct weft_network *network);

/* Before any has run: those that are elsewhere are to get no turn, and no thread. */
void weft_set_aside_absent(struct weft_network *network);

/* The caller holds the scheduler's lock. */
void weft_free_members(struct weft_network *network);

#endif
