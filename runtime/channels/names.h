/* What messages call processes and channels. Names are worked out only when one is printed. */
#ifndef WEFT_RUNTIME_CHANNELS_NAMES_H
#define WEFT_RUNTIME_CHANNELS_NAMES_H

#include "runtime/channels/model.h"

struct weft_label {
  char text[160];
};

struct weft_label weft_process_label(const struct weft_process *process);
struct weft_label weft_channel_label(const struct weft_channel *channel);

#endif
