/* What every call on a channel does, once the fast path has failed it. */
#ifndef WEFT_RUNTIME_CHANNELS_CALLS_H
#define WEFT_RUNTIME_CHANNELS_CALLS_H

#include "runtime/channels/model.h"

enum { WEFT_CALLS_BETWEEN_YIELDS = 256 };

struct weft_call {
  struct weft_process *self;
  struct weft_end *end;
  size_t size;
  struct weft_place place;
};

/* Checks the channel and claims its end. The caller may yield here, or be stopped. */
struct weft_call weft_begin_call(struct weft_process *self, struct weft_channel *channel,
                                 enum weft_direction direction, size_t size,
                                 struct weft_place place);

/* Waits until the end has a run of at least a byte. False if the stream has ended for a reader, or
 * if a writer's bytes are to be dropped. */
bool weft_await_run(const struct weft_call *call);

/* The size of the next part of a transfer; 0 if there is none. */
size_t weft_await_part(const struct weft_call *call, size_t left);

#endif
