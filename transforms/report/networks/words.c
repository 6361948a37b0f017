#include "transforms/report/networks/words.h"

const char *place_prefix(struct arena *arena, struct place place) {
  return place.file ? format(arena, "%s: ", file_and_line(arena, place)) : "";
}

const char *describe_size(struct arena *arena, const struct network *network) {
  const size_t count = network->processes.count;
  if (network->shape.subject)
    return "a network whose shape Weft cannot tell";
  return format(arena, "%zu process%s and %s", count, count == 1 ? "" : "es",
                counted(arena, (int)network->channels.count, "channel"));
}

const char *network_heading(struct arena *arena, const struct network *network) {
  return format(arena, "%s%s: %s", place_prefix(arena, network->place), network->name,
                describe_size(arena, network));
}

const char *holder_name(const struct network *network, int process) {
  if (process < 0)
    return process == THE_BLOCK ? "the block" : "nobody";
  return network->processes.items[process].name;
}
