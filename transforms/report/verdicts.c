#include "transforms/report/verdicts.h"

#include "transforms/report/json_place.h"
#include "transforms/report/unicode.h"

enum { SHOWN_TRANSFERS = 12, SHOWN_WAITS = 20 };

const char *verdict_word(enum network_verdict verdict) {
  static const char *const words[] = {
      [NETWORK_PROVED] = "proved", [NETWORK_DEADLOCKS] = "deadlock", [NETWORK_UNKNOWN] = "unknown"};
  return words[verdict];
}

static const char *place_text(struct arena *arena, struct place place) {
  return place.file ? format(arena, "%s:%zu: ", place.file->path, line_number(place)) : "";
}

static const char *size_text(struct arena *arena, const struct network *network) {
  const size_t count = network->processes.count;
  if (network->shape.subject)
    return "a network whose shape only a run knows";
  return format(arena, "%zu process%s and %s", count, count == 1 ? "" : "es",
                counted(arena, (int)network->channels.count, "channel"));
}

const char *network_heading(struct arena *arena, const struct network *network) {
  return format(arena, "%s%s: %s", place_text(arena, network->place), network->name,
                size_text(arena, network));
}

/* ---- Text ---- */

static const char *name_of_process(const struct network *network, int process) {
  return process < 0 ? "the block" : network->processes.items[process].name;
}

static void print_waits(struct text *text, const struct network *network,
                        const struct transfers *waits) {
  for (size_t index = 0; index < waits->count && index < SHOWN_WAITS; index++) {
    const struct transfer *wait = &waits->items[index];
    const struct channel *channel = &network->channels.items[wait->channel];
    text_print(text, "    %s%s waits to %s %s %s '%s', for %s\n",
               place_text(text->arena, wait->place), name_of_process(network, wait->process),
               wait->is_write ? "write" : "read", counted(text->arena, (int)wait->size, "byte"),
               wait->is_write ? "to the full" : "from the empty", channel->name,
               name_of_process(network, wait->is_write ? channel->reader : channel->writer));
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
  else
    text_print(text, "  The trace, with the last %zu of its %s:\n", trace->count - first,
               counted(text->arena, (int)check->transfer_count, "transfer"));
  for (const struct transfer *each = trace->items + first;
       trace->count && each < trace->items + trace->count; each++)
    text_print(text, "    %s%s %s '%s'\n", place_text(text->arena, each->place),
               name_of_process(network, each->process),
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
                  place_text(arena, overfilled->place), overfilled->name, overfilled->primed_early,
                  overfilled->capacity);
  if (!check->obscurity.subject)
    return NULL;
  const char *place = place_text(arena, check->obscurity.place);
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
  if (network->line_width && check->verdict == NETWORK_PROVED)
    print_depths(text, network);
  else if (check->smallest && network->channels.count)
    print_smallest(text, network, check);
  else if (check->verdict == NETWORK_DEADLOCKS)
    text_print(text, "  Weft finds no capacities that cure it.\n");
}

/* ---- JSON ---- */

static json_t *transfers_as_json(struct arena *arena, const struct network *network,
                                 const struct transfers *transfers) {
  json_t *all = json_array();
  EACH (each, *transfers)
    json_array_append_new(
        all,
        with_place(arena,
                   json_pack("{ss ss ss sI}", "process",
                             as_unicode(arena, name_of_process(network, each->process)), "action",
                             each->met_end    ? "end"
                             : each->is_write ? "write"
                                              : "read",
                             "channel",
                             as_unicode(arena, network->channels.items[each->channel].name),
                             "bytes", (json_int_t)each->size),
                   each->place));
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
        channels,
        json_pack("{ss so so}", "name", as_unicode(arena, channel->name), "capacity",
                  channel->capacity < 0 ? json_null() : json_integer(channel->capacity), "smallest",
                  check->smallest ? json_integer(check->smallest[number]) : json_null()));
  }
  json_object_set_new(object, "channels", channels);
  json_object_set_new(object, "exact", json_boolean(check->is_exact));
  json_object_set_new(object, "cycle", transfers_as_json(arena, network, &check->cycle));
  json_object_set_new(object, "waiting", transfers_as_json(arena, network, &check->waiting));
  json_object_set_new(object, "trace", transfers_as_json(arena, network, &check->trace));
  return object;
}

/* ---- --explain ---- */

void explain_network(struct diagnostics *diagnostics, const struct network *network) {
  struct arena *arena = diagnostics->arena;
  struct map said = {0};
  tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_REMARK, network->place, "rewritten as %s: %s",
            network->name, size_text(arena, network));
  if (network->shape.subject)
    diagnose(diagnostics, SEVERITY_NOTE, network->shape.place, "%s",
             describe_obscurity(arena, network->shape));
  EACH (process, network->processes) {
    const struct process_kind *kind = process->kind;
    void **slot = map_address_slot(arena, &said, kind);
    if (!*slot && kind->traits & WEFT_OWN_THREAD)
      diagnose(diagnostics, SEVERITY_NOTE, kind->conduct->blocking,
               "'%s' has a thread of its own, since this may block or needs its thread",
               kind->name);
    *slot = arena;
  }
}
