/* Channels that are opened outside any network: queues that grow, for code that runs in order. */
#ifndef WEFT_RUNTIME_CHANNELS_PLAIN_H
#define WEFT_RUNTIME_CHANNELS_PLAIN_H

#include "runtime/channels/model.h"

struct weft_plain_queue;

/* `self` is the caller, or NULL outside all networks. */
struct weft_channel *weft_open_plain(const struct weft_process *self, const char *name);

/* NULL unless the channel is a plain one that the caller has opened. */
struct weft_plain_queue *weft_as_plain(const struct weft_process *self,
                                       struct weft_channel *channel);

bool weft_read_plain(struct weft_plain_queue *queue, void *data, size_t size);
void weft_write_plain(struct weft_plain_queue *queue, const void *data, size_t size,
                      struct weft_place place);

#endif
