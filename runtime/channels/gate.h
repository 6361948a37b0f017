/* Parks and wakes processes. One that is woken passes the gate of its network, and of each around
 * that, and is held at the first whose block is running. */
#ifndef WEFT_RUNTIME_CHANNELS_GATE_H
#define WEFT_RUNTIME_CHANNELS_GATE_H

#include "runtime/channels/model.h"

/* If the process is not parked, its next attempt to park fails. Waking one in vain does no harm. */
void weft_unpark(struct weft_process *process);

/* Wakes whoever sleeps at the opposite end. It keeps errno. */
void weft_wake_opposite(struct weft_end *end);

/* The same after a transfer, but one that awaits a batch sleeps on while the end has a run. */
void weft_tell_opposite(struct weft_end *end);

/* Makes a process runnable that is new, and so in nobody's hands. */
void weft_admit(struct weft_process *process);

/* For the thread that has just run a process, and must not touch it afterwards. Parking fails if
 * the process has been woken meanwhile. */
bool weft_park(struct weft_process *process);
void weft_requeue(struct weft_process *process);
void weft_dismiss(struct weft_process *process);

/* Lets the network's processes run. True if some was held. */
bool weft_open_gate(struct weft_network *network);

/* False if a process of an inner network is still active. The last one wakes the block. */
bool weft_shut_gate(struct weft_network *network);

#endif
