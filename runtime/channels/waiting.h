/* How a process, or a block, gives way. After any of these a fiber may be on another thread. */
#ifndef WEFT_RUNTIME_CHANNELS_WAITING_H
#define WEFT_RUNTIME_CHANNELS_WAITING_H

#include "runtime/channels/model.h"

/* Waits until the end is ready, or less. The size and the place are for a message. */
void weft_wait_at(struct weft_process *self, struct weft_end *end, size_t size,
                  struct weft_place place);

/* Lets the fibers that are queued behind the caller have a turn. */
void weft_yield(struct weft_process *self);

/* The same for one that polls, be it a fiber, a thread or a block. */
void weft_let_others_run(struct weft_process *self);

/* The block has reached its end. Returns when all of the network's processes have. */
void weft_await_processes(struct weft_network *network);

/* Ends the network that the process has open, if any, and then the process. */
_Noreturn void weft_end_process(struct weft_process *self);

#endif
