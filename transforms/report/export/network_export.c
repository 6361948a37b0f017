#include "transforms/report/export/network_export.h"

#include "analyzer/network/check.h"

#include <ctype.h>

enum { MESSAGE_LIMIT = 1024, NAME_LIMIT = 40 };

struct exporter {
  struct arena *arena;
  struct diagnostics *diagnostics;
  const struct network *network;
  const struct process_channels *channels;
  struct automata *automata;
  struct map by_bytes;
  struct exported_network result;
};

/* The prefix keeps it apart from keywords, and the number from other names. */
static const char *identifier(struct arena *arena, char prefix, size_t number, const char *name) {
  char *result = format(arena, "%c%zu_%.*s", prefix, number, NAME_LIMIT, name);
  for (char *at = result; *at; at++)
    if ((unsigned char)*at > 'z' || !isalnum((unsigned char)*at))
      *at = '_';
  return result;
}

static const char *note_at(struct arena *arena, struct place place, const char *what) {
  if (!place.file)
    return what;
  return format(arena, "%s, %s line %zu", what, c_literal(arena, place.file->path),
                line_number(place));
}

/* Counts the distinct keys of a map from 0. */
static int number_of_key(struct arena *arena, struct map *map, const void *key, size_t size,
                         int next) {
  void **slot = map_slot(arena, map, key, size);
  if (!*slot)
    *slot = NEW(arena, int, next);
  return *(int *)*slot;
}

static int export_message(struct exporter *exporter, const struct message *message, int64_t size) {
  if (!message || !size)
    return NO_MESSAGE;
  struct byte_values bytes = {0};
  for (int64_t position = 0; position < size; position++) {
    const int byte = byte_of_message(message, position);
    APPEND(exporter->arena, &bytes, byte < 0 ? UNKNOWN_BYTE : byte);
  }
  const int next = (int)exporter->result.messages.count;
  const int number = number_of_key(exporter->arena, &exporter->by_bytes, bytes.items,
                                   bytes.count * sizeof *bytes.items, next);
  if (number == next)
    APPEND(exporter->arena, &exporter->result.messages, bytes);
  return number;
}

/* ---- States ---- */

/* Their targets are the numbers of actions. */
static struct arcs arcs_of(struct exporter *exporter, struct action *action) {
  const struct sequels sequels = sequels_of(exporter->arena, exporter->automata, action);
  struct arcs arcs = {0};
  EACH (sequel, sequels) {
    const int label = sequel->message     ? export_message(exporter, sequel->message, action->size)
                      : sequel->is_at_end ? ARC_AT_END
                                          : ARC_PLAIN;
    APPEND(exporter->arena, &arcs, (struct arc){label, sequel->action->number});
  }
  return arcs;
}

static const char *note_on_action(const struct exporter *exporter, const struct action *action) {
  static const char *const words[] = {[ACTION_READ] = "reads",
                                      [ACTION_WRITE] = "writes",
                                      [ACTION_CHOOSE] = "chooses",
                                      [ACTION_END] = "returns",
                                      [ACTION_EXIT] = "exits"};
  return note_at(exporter->arena, action->place, words[action->kind]);
}

/* Where each action is in the list, by its number. */
static const int *positions_of(struct arena *arena, const struct automata *automata,
                               const struct actions *actions) {
  int *positions = NEW_ARRAY(arena, int, (size_t)count_actions(automata));
  for (size_t index = 0; index < actions->count; index++)
    positions[actions->items[index]->number] = (int)index;
  return positions;
}

/* Gives each action its state. They are numbered in the order of their first actions. */
static void classify(struct exporter *exporter, struct arena *scratch,
                     const struct actions *actions, const struct arcs *arcs, int *states) {
  struct map by_label = {0}, by_class = {0};
  const int count = (int)actions->count;
  for (int index = 0; index < count; index++) {
    const struct action *action = actions->items[index];
    const int64_t label[] = {action->kind, action->channel, action->size,
                             export_message(exporter, action->message, action->size)};
    states[index] = number_of_key(scratch, &by_label, label, sizeof label, index);
  }
  refine_classes(count, arcs, states);
  for (int index = 0, next = 0; index < count; index++) {
    states[index] = number_of_key(scratch, &by_class, &states[index], sizeof *states, next);
    next += states[index] == next;
  }
}

static void minimise(struct exporter *exporter, const struct actions *actions,
                     struct exported_process *process) {
  struct arena scratch = {0};
  const int *positions = positions_of(&scratch, exporter->automata, actions);
  struct arcs *arcs = NEW_ARRAY(&scratch, struct arcs, actions->count);
  int *states = NEW_ARRAY(&scratch, int, actions->count);
  for (size_t index = 0; index < actions->count; index++)
    arcs[index] = renamed_arcs(&scratch, arcs_of(exporter, actions->items[index]), positions);
  classify(exporter, &scratch, actions, arcs, states);
  for (size_t index = 0; index < actions->count; index++) {
    const struct action *action = actions->items[index];
    if (states[index] == (int)process->states.count)
      APPEND(exporter->arena, &process->states,
             (struct exported_state){action->kind, action->channel, action->size,
                                     export_message(exporter, action->message, action->size),
                                     renamed_arcs(exporter->arena, arcs[index], states),
                                     note_on_action(exporter, action)});
  }
  arena_free(&scratch);
}

/* ---- Processes and channels ---- */

static bool refuse(const struct exporter *exporter, struct place place, const char *name,
                   const char *reason) {
  diagnose(exporter->diagnostics, SEVERITY_ERROR, place.file ? place : exporter->network->place,
           "cannot export '%s': %s", name, reason);
  return false;
}

static bool admit_action(struct exporter *exporter, const char *name, const struct action *action) {
  if (action->kind == ACTION_UNKNOWN)
    return refuse(exporter, action->place, name,
                  action->doubts.items[0].doubt < 0
                      ? "its automaton takes too long to find"
                      : "only a run can tell what it reads or writes here");
  if (action->kind > ACTION_WRITE)
    return true;
  // NOLINTBEGIN(clang-analyzer-core.NullDereference): an exported network has channels
  struct exported_channel *channel = &exporter->result.channels.items[action->channel];
  if (action->size > channel->largest_transfer)
    channel->largest_transfer = action->size;
  // NOLINTEND(clang-analyzer-core.NullDereference)
  return !channel->carries_values || action->size <= MESSAGE_LIMIT ||
         refuse(exporter, action->place, name,
                format(exporter->arena, "this message steers its reader, and has over %d bytes",
                       MESSAGE_LIMIT));
}

static bool export_process(struct exporter *exporter, int number) {
  struct arena *arena = exporter->arena;
  const struct process *process = &exporter->network->processes.items[number];
  const struct actions *actions = whole_automaton(exporter->automata, number);
  if (!actions)
    return refuse(exporter, process->place, process->name, "its automaton is too large");
  EACH (action, *actions)
    if (!admit_action(exporter, process->name, *action))
      return false;

  struct exported_process result = {identifier(arena, 'p', (size_t)number, process->name),
                                    note_at(arena, process->place, c_literal(arena, process->name)),
                                    .has_effects = exporter->channels[number].has_effects};
  minimise(exporter, actions, &result);
  APPEND(arena, &exporter->result.processes, result);
  return true;
}

static void export_channel(struct exporter *exporter, int number) {
  struct arena *arena = exporter->arena;
  const struct channel *channel = &exporter->network->channels.items[number];
  const bool carries = carries_values(exporter->automata, number);
  const struct message *primer = carries ? primer_of(exporter->automata, number) : NULL;
  const char *caveat =
      channel->capacity == CAPACITY_UNKNOWN ? " (only a run knows its capacity)" : "";
  APPEND(arena, &exporter->result.channels,
         (struct exported_channel){
             identifier(arena, 'c', (size_t)number, channel->name),
             note_at(arena, channel->place,
                     format(arena, "%s%s", c_literal(arena, channel->name), caveat)),
             channel, starting_capacity(channel), carries,
             .primer = export_message(exporter, primer, channel->primed)});
}

bool export_network(struct diagnostics *diagnostics, struct network *network,
                    struct exported_networks *all) {
  struct arena *arena = diagnostics->arena;
  struct exporter exporter = {
      arena, diagnostics, network,
      .result = {identifier(arena, 'n', all->count + 1, network->name),
                 note_at(arena, network->place, c_literal(arena, network->name)),
                 .place = network->place}};
  const struct obscurity obscurity = first_obscurity(network);
  if (obscurity.subject)
    return refuse(&exporter, obscurity.place, network->name, describe_obscurity(arena, obscurity));
  if (!network->processes.count || !network->channels.count)
    return refuse(&exporter, network->place, network->name, "it needs a process and a channel");
  exporter.channels = channels_by_process(arena, network);
  exporter.automata = extract_automata(network);
  for (int number = 0; number < (int)network->channels.count; number++)
    export_channel(&exporter, number);
  bool is_whole = true;
  for (int number = 0; is_whole && number < (int)network->processes.count; number++)
    is_whole = export_process(&exporter, number);
  close_automata(exporter.automata);
  if (is_whole)
    APPEND(arena, all, exporter.result);
  return is_whole;
}
