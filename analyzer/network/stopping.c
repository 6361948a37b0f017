#include "analyzer/network/stopping.h"

struct stopper new_stopper(struct arena *arena, const struct network *network,
                           const struct process_channels *channels) {
  const size_t count = network->processes.count;
  return (struct stopper){network, channels, NEW_ARRAY(arena, enum standing, count),
                          NEW_ARRAY(arena, int, count)};
}

static enum standing standing_of(const struct stopper *stopper, int process) {
  return process < 0 ? STANDING_ENDED : stopper->standings[process];
}

static struct process_numbers all_with(const struct stopper *stopper, enum standing standing) {
  struct process_numbers found = {.items = stopper->pending};
  for (int process = 0; process < (int)stopper->network->processes.count; process++)
    if (stopper->standings[process] == standing)
      found.items[found.count++] = process;
  return found;
}

static void spread_need(const struct stopper *stopper) {
  for (struct process_numbers pending = all_with(stopper, STANDING_NEEDED); pending.count;) {
    const int reader = pending.items[--pending.count];
    EACH (channel, stopper->channels[reader].inputs) {
      const int writer = stopper->network->channels.items[*channel].writer;
      if (standing_of(stopper, writer) == STANDING_UNNEEDED) {
        stopper->standings[writer] = STANDING_NEEDED;
        pending.items[pending.count++] = writer;
      }
    }
  }
}

struct process_numbers find_unneeded(const struct stopper *stopper) {
  spread_need(stopper);
  EACH (channel, stopper->network->channels)
    if (standing_of(stopper, channel->writer) == STANDING_UNNEEDED &&
        standing_of(stopper, channel->reader) == STANDING_ENDED)
      return all_with(stopper, STANDING_UNNEEDED);
  return (struct process_numbers){0};
}
