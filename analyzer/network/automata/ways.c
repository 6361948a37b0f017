/* The ways from one transfer to the next. */
#include "analyzer/network/automata/generation.h"

struct search {
  struct arena arena;
  struct map forks;
  struct {
    LIST(const unsigned char *);
  } pending;
  struct action choice;
};

/* False if it has been at this fork before. */
static bool fork_machine(struct generation *now, struct search *search) {
  struct machine *machine = &now->machine;
  const struct frozen state = freeze_machine(now);
  void **seen = map_slot(&search->arena, &search->forks, state.bytes, state.length);
  void **noted = map_slot(&search->arena, &search->forks, &machine->doubt, sizeof machine->doubt);
  if (!*noted)
    APPEND(&search->arena, &search->choice.doubts,
           (struct placed_doubt){machine->doubt, machine->at->place});
  *noted = search;
  if (*seen)
    return false;
  *seen = search;
  machine->steps_left -= (long)state.length;
  if (machine->halt == HALT_FORK)
    APPEND(&search->arena, &search->pending, map_key(seen));
  return true;
}

static struct action *choice_among(struct generation *now, const struct action *found) {
  if (found->options.count == 1)
    return found->options.items[0];
  now->bytes.length = 0;
  text_print(&now->bytes, "%d:", now->machine.process);
  EACH (option, found->options)
    text_print(&now->bytes, " %d", (*option)->number);
  EACH (doubt, found->doubts)
    text_print(&now->bytes, ",%d", doubt->doubt);
  void **slot = map_slot(now->arena, &now->by_options, now->bytes.bytes, now->bytes.length);
  if (*slot)
    return *slot;
  struct action *choice =
      add_action(now, (struct action){.kind = ACTION_CHOOSE, .place = now->machine.at->place});
  EACH (option, found->options)
    APPEND(now->arena, &choice->options, *option);
  EACH (doubt, found->doubts)
    APPEND(now->arena, &choice->doubts, *doubt);
  choice->place = choice->doubts.count ? choice->doubts.items[0].place : choice->place;
  return *slot = choice;
}

void end_transfer(struct automata *automata, const struct message *message, bool is_complete) {
  struct machine *machine = &automata->now.machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const struct datum size = arguments[2];
  const bool has_size = size.kind == DATUM_NUMBER;
  if (machine->halt == HALT_READ && message)
    store_bytes(machine, arguments[1], size.bits, &message->pieces);
  else if (machine->halt == HALT_READ)
    fill_bytes(machine, arguments[1], has_size ? size.bits : -1,
               unknown_datum(has_size ? doubt_of_channel(automata->world, arguments[0].tag)
                                      : doubt_in(size)));
  finish_call(machine, automata->network->block ? known_number(is_complete) : size);
}

/* Running out of steps ends the whole search. */
static void add_option(struct search *search, struct action *action) {
  if (action && action->kind == ACTION_UNKNOWN && action->doubts.items[0].doubt == NO_DOUBT)
    search->pending.count = search->choice.options.count = 0;
  if (action)
    APPEND_ONCE(&search->arena, &search->choice.options, action);
}

/* Until it comes to rest, or to a fork that it has been at. */
static void follow_way(struct automata *automata, struct search *search) {
  struct machine *machine = &automata->now.machine;
  for (run_machine(machine); machine->steps_left >= 0; run_machine(machine)) {
    if (machine->halt == HALT_FORK && automata->stops_at_doubts &&
        can_sharpen(automata->world, machine->doubt))
      machine->halt = HALT_STUCK;
    const bool is_transfer = is_open_ended(machine);
    if (is_transfer)
      machine->doubt = doubt_in(arguments_of_call(machine).items[2]);
    else if (machine->halt != HALT_FORK)
      break;
    if (!fork_machine(&automata->now, search))
      return;
    if (is_transfer) {
      add_option(search, action_at_rest(automata));
      end_transfer(automata, NULL, true);
    }
  }
  machine->halt = machine->steps_left < 0 ? HALT_TIRED : machine->halt;
  add_option(search, action_at_rest(automata));
}

struct action *advance_machine(struct automata *automata) {
  struct generation *now = &automata->now;
  struct search search = {0};
  for (follow_way(automata, &search); search.pending.count; follow_way(automata, &search)) {
    thaw_machine(&now->machine, search.pending.items[--search.pending.count]);
    take_branch(&now->machine, false);
  }
  struct action *result = choice_among(now, &search.choice);
  arena_free(&search.arena);
  return result;
}
