#include "runtime/channels/names.h"

#include <stdio.h>
#include <string.h>

typedef const char *name_at(const struct weft_network *network, int index);

static struct weft_label plain_label(const char *name) {
  struct weft_label label;
  snprintf(label.text, sizeof label.text, "%s", name);
  return label;
}

static struct weft_label label_among(const struct weft_network *network, name_at *name_of,
                                     int count, int index) {
  const char *const name = name_of(network, index);
  int earlier = 0, namesakes = 0;
  for (int other = 0; other < count; other++) {
    const bool is_namesake = strcmp(name_of(network, other), name) == 0;
    namesakes += is_namesake;
    earlier += is_namesake && other < index;
  }
  struct weft_label label = plain_label(name);
  if (namesakes > 1)
    snprintf(label.text, sizeof label.text, "%s_%d", name, earlier);
  return label;
}

static const char *kind_name(const struct weft_network *network, int index) {
  return network->processes[index]->kind->weft_name;
}

static const char *channel_name(const struct weft_network *network, int index) {
  return network->channels[index]->name;
}

struct weft_label weft_process_label(const struct weft_process *process) {
  if (process->exact_name)
    return plain_label(process->exact_name);
  if (!process->network)
    return plain_label("the network's block");
  return label_among(process->network, kind_name, process->network->process_count, process->index);
}

struct weft_label weft_channel_label(const struct weft_channel *channel) {
  const struct weft_network *const network = channel->network;
  return label_among(network, channel_name, network->channel_count, channel->index);
}
