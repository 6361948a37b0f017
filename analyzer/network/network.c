/* Questions that need only a network's lists. */
#include "analyzer/network/network.h"

struct process_channels *channels_by_process(struct arena *arena, const struct network *network) {
  struct process_channels *all =
      NEW_ARRAY(arena, struct process_channels, network->processes.count);
  for (int number = 0; number < (int)network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    if (channel->reader >= 0)
      APPEND(arena, &all[channel->reader].inputs, number);
    if (channel->writer >= 0)
      APPEND(arena, &all[channel->writer].outputs, number);
  }
  for (size_t number = 0; number < network->processes.count; number++)
    all[number].has_effects = !(network->processes.items[number].kind->traits & WEFT_NO_EFFECTS) ||
                              !all[number].outputs.count;
  return all;
}

bool is_overfilled(const struct channel *channel, int64_t capacity) {
  return capacity > 0 && channel->primed_early > capacity;
}

struct obscurity first_obscurity(const struct network *network) {
  return network->shape.subject ? network->shape : network->unchecked;
}

const char *describe_obscurity(struct arena *arena, struct obscurity obscurity) {
  const struct place source = obscurity.source, place = obscurity.place;
  if (obscurity.is_unseen)
    return format(arena, "this depends on %s; name its file too, or give --build-dir",
                  obscurity.subject);
  if (!source.file || (source.file == place.file && line_number(source) == line_number(place)))
    return format(arena, "this depends on %s", obscurity.subject);
  return format(arena, "this depends on %s, from %s", obscurity.subject,
                file_and_line(arena, source));
}
