/* What a machine that has come to rest does next. */
#include "analyzer/network/automata/generation.h"

enum { MEMORY_LIMIT = 384 << 20 };

struct action *add_action(struct generation *now, struct action pattern) {
  pattern.number = (int)now->actions.count;
  pattern.process = now->machine.process;
  struct action *action = arena_copy(now->arena, &pattern, sizeof pattern);
  APPEND(now->arena, &now->actions, action);
  APPEND(now->arena, &now->by_process[action->process], action);
  return action;
}

struct action *last_action(struct generation *now, enum action_kind kind) {
  struct action **slot = &now->ends[2 * now->machine.process + (kind == ACTION_EXIT)];
  return *slot ? *slot : (*slot = add_action(now, (struct action){.kind = kind}));
}

static struct action *unknown_action(struct generation *now, int doubt) {
  struct action *action =
      add_action(now, (struct action){.kind = ACTION_UNKNOWN, .place = now->machine.at->place});
  APPEND(now->arena, &action->doubts, (struct placed_doubt){doubt, action->place});
  return action;
}

bool is_open_ended(const struct machine *machine) {
  if (machine->halt != HALT_READ && machine->halt != HALT_WRITE)
    return false;
  const struct datum *arguments = arguments_of_call(machine).items;
  return arguments[0].kind == DATUM_CHANNEL && doubt_in(arguments[2]) != NO_DOUBT &&
         !can_sharpen(machine->world, doubt_in(arguments[2]));
}

static struct action *transfer(struct automata *automata) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const bool repeats = is_open_ended(machine);
  const struct datum channel = arguments[0], size = repeats ? known_number(1) : arguments[2];
  if (channel.kind != DATUM_CHANNEL || size.kind != DATUM_NUMBER || (uint64_t)size.bits >= NO_END) {
    const struct datum culprit = channel.kind == DATUM_CHANNEL ? size : channel;
    return unknown_action(now, doubt_in_or(machine, culprit, "a null channel, or a huge size"));
  }
  const struct frozen state = freeze_machine(now);
  void **slot = map_slot(now->arena, &now->by_state, state.bytes, state.length);
  if (*slot)
    return *slot;
  struct action pattern = {.kind = machine->halt == HALT_READ ? ACTION_READ : ACTION_WRITE,
                           .place = machine->at->place,
                           .channel = channel.tag,
                           .size = size.bits,
                           .snapshot = map_key(slot)};
  if (pattern.kind == ACTION_WRITE && size.bits && carries_values(automata, channel.tag))
    pattern.message =
        message_of(automata, load_bytes(machine, now->arena, repeats ? arguments[2] : arguments[1],
                                        size.bits));
  return *slot = add_action(now, pattern);
}

struct action *action_at_rest(struct automata *automata) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  switch (now->arena->total > MEMORY_LIMIT ? HALT_TIRED : machine->halt) {
  case HALT_RETURNED:
    return last_action(now, ACTION_END);
  case HALT_EXITED:
    return has_failed_assertion(machine) ? NULL : last_action(now, ACTION_EXIT);
  case HALT_READ:
  case HALT_WRITE:
    return transfer(automata);
  case HALT_STUCK:
    return unknown_action(now, machine->doubt);
  case HALT_OPEN:
    return unknown_action(now, doubt_here(machine, "a network inside a process"));
  default:
    return unknown_action(now, NO_DOUBT);
  }
}

/* ---- Questions ---- */

bool is_final_action(const struct action *action) {
  return action->kind == ACTION_END || action->kind == ACTION_EXIT;
}

bool is_choice_to_go_on(const struct action *choice) {
  int count = 0;
  EACH (option, choice->options)
    count += !is_final_action(*option);
  return count <= 1;
}

bool is_choice_of_length(const struct action *choice) {
  const struct action *first = NULL;
  EACH (each, choice->options) {
    const struct action *option = *each;
    if (is_final_action(option))
      continue;
    first = first ? first : option;
    if (option->kind != first->kind || option->channel != first->channel)
      return false;
  }
  return true;
}
