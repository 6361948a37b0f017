#include "transforms/report/graph/network_graphs.h"

#include "transforms/report/json.h"
#include "transforms/report/networks/words.h"

struct networks all_networks(struct arena *arena, const struct translations *translations) {
  struct networks all = {0};
  EACH (translation, *translations)
    EACH (network, translation->networks)
      APPEND(arena, &all, *network);
  return all;
}

const char *why_shapeless(struct arena *arena, const struct network *network) {
  if (!network->shape.subject)
    return NULL;
  const struct place place = network->shape.place.file ? network->shape.place : network->place;
  return format(arena, "%s%s", place_prefix(arena, place),
                describe_obscurity(arena, network->shape));
}

const char *channel_label(struct arena *arena, const struct channel *channel) {
  const char *capacity =
      channel->capacity == CAPACITY_GROWS ? "grows"
      : channel->capacity == CAPACITY_UNKNOWN
          ? "capacity given at run time"
          : format(arena, "%ld byte%s", channel->capacity, channel->capacity == 1 ? "" : "s");
  return format(arena, "%s: %s%s", channel->name, capacity,
                channel->primed ? format(arena, ", starts with %ld", channel->primed) : "");
}

void print_network_graph(FILE *stream, struct arena *arena, const struct network *network) {
  fprintf(stream, "%s\n", network_heading(arena, network));
  if (network->shape.subject) {
    fprintf(stream, "  %s\n", why_shapeless(arena, network));
    return;
  }
  EACH (process, network->processes)
    fprintf(stream, "  process %s\n", process->name);
  EACH (channel, network->channels)
    fprintf(stream, "  %-48s %s\n",
            format(arena, "%s -> %s", holder_name(network, channel->writer),
                   holder_name(network, channel->reader)),
            channel_label(arena, channel));
}

/* ---- JSON ---- */

static json_t *named(struct arena *arena, const char *name, struct place place, json_t *fields) {
  json_t *object = named_at(arena, name, place);
  json_object_update_new(object, fields);
  return object;
}

json_t *network_graph_as_json(struct arena *arena, const struct network *network) {
  if (network->shape.subject)
    return named(
        arena, network->name, network->place,
        json_pack("{ss}", "why_unknown", as_unicode(arena, why_shapeless(arena, network))));
  json_t *processes = json_array(), *channels = json_array();
  EACH (process, network->processes)
    json_array_append_new(processes,
                          named(arena, process->name, process->place,
                                json_pack("{ss}", "kind", as_unicode(arena, process->kind->name))));
  EACH (channel, network->channels)
    json_array_append_new(channels,
                          named(arena, channel->name, channel->place,
                                json_pack("{so so so sI}", "from", integer_or_null(channel->writer),
                                          "to", integer_or_null(channel->reader), "capacity",
                                          integer_or_null(channel->capacity), "primed",
                                          (json_int_t)channel->primed)));
  return named(arena, network->name, network->place,
               json_pack("{so so}", "processes", processes, "channels", channels));
}
