#include "analyzer/network/stopping.h"

struct process_numbers find_unneeded(struct arena *arena, const struct network *network,
                                     const struct course *courses, const bool *is_live) {
  const int count = (int)network->processes.count;
  struct process_numbers *writers = NEW_ARRAY(arena, struct process_numbers, count);
  struct process_numbers pending = {0}, unneeded = {0};
  bool *is_needed = NEW_ARRAY(arena, bool, count), is_cut_off = false;
  EACH (channel, network->channels)
    if (channel->writer >= 0 && channel->reader >= 0 && is_live[channel->writer])
      APPEND(arena, &writers[channel->reader], channel->writer);
  for (int process = 0; process < count; process++)
    if (is_live[process] && courses[process].has_effects)
      APPEND(arena, &pending, process);
  while (pending.count) {
    const int process = pending.items[--pending.count];
    for (size_t index = 0; !is_needed[process] && index < writers[process].count; index++)
      APPEND(arena, &pending, writers[process].items[index]);
    is_needed[process] = true;
  }
  EACH (channel, network->channels)
    is_cut_off |= channel->writer >= 0 && is_live[channel->writer] && !is_needed[channel->writer] &&
                  (channel->reader < 0 || !is_live[channel->reader]);
  for (int process = 0; is_cut_off && process < count; process++)
    if (is_live[process] && !is_needed[process])
      APPEND(arena, &unneeded, process);
  return unneeded;
}
