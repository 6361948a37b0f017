#include "transforms/report/networks/verdicts.h"

#include "transforms/report/json.h"
#include "transforms/report/networks/words.h"

enum { SHOWN_TRANSFERS = 12, SHOWN_WAITS = 20 };

const char *verdict_word(enum network_verdict verdict) {
  static const char *const words[] = {
      [NETWORK_PROVED] = "proved", [NETWORK_DEADLOCKS] = "deadlock", [NETWORK_UNKNOWN] = "unknown"};
  return words[verdict];
}

/* ---- Text ---- */

static void print_waits(struct text *text, const struct network *network,
                        const struct transfers *waits) {
  for (size_t index = 0; index < waits->count && index < SHOWN_WAITS; index++) {
    const struct transfer *wait = &waits->items[index];
    const struct channel *channel = &network->channels.items[wait->channel];
    text_print(text, "    %s%s waits to %s %s %s '%s', for %s\n",
               place_prefix(text->arena, wait->place), holder_name(network, wait->process),
               wait->is_write ? "write" : "read", counted(text->arena, (int)wait->size, "byte"),
               wait->is_write ? "to the full" : "from the empty", channel->name,
               holder_name(network, wait->is_write ? channel->reader : channel->writer));
  }
  if (waits->count > SHOWN_WAITS)
    text_print(text, "    and %zu more\n", waits->count - SHOWN_WAITS);
}

static void print_trace(struct text *text, const struct network *network,
                        const struct network_check *check) {
  const struct transfers *trace = &check->trace;
  const size_t first = trace->count > SHOWN_TRANSFERS ? trace->count - SHOWN_TRANSFERS : 0;
  if (!trace->count)
    text_print(text, "  The trace is empty: no transfer completes before that.\n");
  else if ((long)(trace->count - first) == check->transfer_count)
    text_print(text, "  The trace, of %s:\n",
               counted(text->arena, (int)check->transfer_count, "transfer"));
  else
    text_print(text, "  The trace, with the last %zu of its %s:\n", trace->count - first,
               counted(text->arena, (int)check->transfer_count, "transfer"));
  for (const struct transfer *each = trace->items + first;
       trace->count && each < trace->items + trace->count; each++)
    text_print(text, "    %s%s %s '%s'\n", place_prefix(text->arena, each->place),
               holder_name(network, each->process),
               each->met_end
                   ? "meets the end of"
                   : format(text->arena, each->is_write ? "writes %s to" : "reads %s from",
                            counted(text->arena, (int)each->size, "byte")),
               network->channels.items[each->channel].name);
}

static void print_smallest(struct text *text, const struct network *network,
                           const struct network_check *check) {
  bool are_all_one = true;
  for (size_t number = 0; number < network->channels.count; number++)
    are_all_one &= check->smallest[number] == 1;
  if (are_all_one) {
    text_print(text, "  One byte is enough for each channel.\n");
    return;
  }
  text_print(text, "  %s %s, in bytes:\n",
             check->is_exact ? "The smallest capacities that" : "Capacities that",
             check->verdict == NETWORK_DEADLOCKS ? "cure it" : "are proved");
  for (size_t number = 0; number < network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    const char *own = channel->capacity == CAPACITY_GROWS ? "grows"
                      : channel->capacity == CAPACITY_UNKNOWN
                          ? "is given at run time"
                          : format(text->arena, "has %ld", channel->capacity);
    text_print(text, "    %-24s %8ld  (%s%s)\n", channel->name, check->smallest[number], own,
               channel->capacity > 0 && channel->capacity < check->smallest[number] ? ", too few"
                                                                                    : "");
  }
}

/* Weft has sized these FIFOs itself, so the smallest capacities would help nobody. */
static void print_depths(struct text *text, const struct network *network) {
  int64_t bytes = 0;
  EACH (channel, network->channels)
    bytes += channel->capacity;
  if (bytes)
    text_print(text, "  For lines of %d pixels its FIFOs hold %ld bytes, at any height.\n",
               network->line_width, bytes);
  if (bytes && network->guesses_sizes)
    text_print(
        text,
        "  Some steps have a size that only a run knows; the model takes them to be small.\n");
}

static const char *reason_of(struct arena *arena, const struct network *network,
                             const struct network_check *check) {
  const struct channel *overfilled =
      check->overfilled < 0 ? NULL : &network->channels.items[check->overfilled];
  if (overfilled)
    return format(arena, "%s'%s' is given %ld bytes before any process can read, and holds %ld",
                  place_prefix(arena, overfilled->place), overfilled->name,
                  overfilled->primed_early, overfilled->capacity);
  if (!check->obscurity.subject)
    return NULL;
  const char *place = place_prefix(arena, check->obscurity.place);
  if (check->verdict == NETWORK_DEADLOCKS)
    return format(arena, "%sit comes once this has gone on %s", place,
                  counted(arena, (int)check->trips, "time"));
  return format(arena, "%s%s", place, describe_obscurity(arena, check->obscurity));
}

void print_verdict(struct text *text, const struct network *network,
                   const struct network_check *check) {
  const char *reason = reason_of(text->arena, network, check);
  text_print(text, "%s: %s%s\n", network_heading(text->arena, network),
             verdict_word(check->verdict),
             check->verdict == NETWORK_PROVED ? " free of deadlock" : "");
  if (reason)
    text_print(text, "  %s\n", reason);
  if (check->cycle.count) {
    text_print(text, check->verdict == NETWORK_DEADLOCKS
                         ? "  These wait in a circle:\n"
                         : "  For some data, these may wait in a circle:\n");
    print_waits(text, network, &check->cycle);
    print_trace(text, network, check);
  }
  if (is_of_agents(network) && check->verdict == NETWORK_PROVED)
    print_depths(text, network);
  else if (check->smallest && network->channels.count)
    print_smallest(text, network, check);
  else if (check->verdict == NETWORK_DEADLOCKS)
    text_print(text, "  Weft finds no capacities that cure it.\n");
}

/* ---- JSON ---- */

static json_t *transfer_as_json(struct arena *arena, const struct network *network,
                                const struct transfer *transfer) {
  const char *action = transfer->met_end ? "end" : transfer->is_write ? "write" : "read";
  json_t *object =
      json_pack("{so ss so sI}", "process",
                text_as_json(arena, holder_name(network, transfer->process)), "action", action,
                "channel", text_as_json(arena, network->channels.items[transfer->channel].name),
                "bytes", (json_int_t)transfer->size);
  return with_place(arena, object, transfer->place);
}

static json_t *transfers_as_json(struct arena *arena, const struct network *network,
                                 const struct transfers *transfers) {
  json_t *all = json_array();
  EACH (transfer, *transfers)
    json_array_append_new(all, transfer_as_json(arena, network, transfer));
  return all;
}

json_t *verdict_as_json(struct arena *arena, const struct network *network,
                        const struct network_check *check) {
  json_t *object = with_place(arena,
                              json_pack("{ss ss}", "name", as_unicode(arena, network->name),
                                        "verdict", verdict_word(check->verdict)),
                              network->place);
  const char *reason = reason_of(arena, network, check);
  if (reason)
    json_object_set_new(object, "reason",
                        with_place(arena, json_pack("{ss}", "text", as_unicode(arena, reason)),
                                   check->obscurity.place));
  json_t *channels = json_array();
  for (size_t number = 0; number < network->channels.count && !network->shape.subject; number++) {
    const struct channel *channel = &network->channels.items[number];
    json_array_append_new(
        channels, json_pack("{ss so so}", "name", as_unicode(arena, channel->name), "capacity",
                            integer_or_null(channel->capacity), "smallest",
                            check->smallest ? json_integer(check->smallest[number]) : json_null()));
  }
  json_object_set_new(object, "channels", channels);
  json_object_set_new(object, "exact", json_boolean(check->is_exact));
  json_object_set_new(object, "cycle", transfers_as_json(arena, network, &check->cycle));
  json_object_set_new(object, "waiting", transfers_as_json(arena, network, &check->waiting));
  json_object_set_new(object, "trace", transfers_as_json(arena, network, &check->trace));
  return object;
}
