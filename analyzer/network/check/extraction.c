/* Automata for those who want more than a verdict. */
#include "analyzer/network/check/checker.h"

static bool sharpen_unknown_actions(const struct checker *checker) {
  bool has_changed = false;
  for (int process = 0; process < (int)checker->network->processes.count; process++) {
    const struct actions *actions = whole_automaton(checker->automata, process);
    for (size_t index = 0; actions && index < actions->count; index++)
      if (actions->items[index]->kind == ACTION_UNKNOWN)
        has_changed |=
            sharpen(checker->network->world, actions->items[index]->doubts.items[0].doubt);
    if (!actions)
      return blunt_counters(checker->network->world) || has_changed;
  }
  return has_changed;
}

static void complete_automata(struct checker *checker) {
  while (sharpen_unknown_actions(checker)) {
    renew_automata(checker->automata);
    run_as_given(checker, 0);
  }
}

static bool are_too_large(const struct checker *checker) {
  for (int process = 0; process < (int)checker->network->processes.count; process++) {
    const struct actions *actions = whole_automaton(checker->automata, process);
    for (size_t index = 0; actions && index < actions->count; index++)
      if (actions->items[index]->kind == ACTION_UNKNOWN &&
          actions->items[index]->doubts.items[0].doubt < 0)
        return true;
    if (!actions)
      return true;
  }
  return false;
}

/* Messages that never come can multiply the states. Blunting would cure that, but lose
 * the proof. */
struct automata *extract_automata(struct network *network) {
  struct checker checker = open_checker(network->world->arena, network);
  if (run_as_given(&checker, 0).end == ENDS_SAFELY && are_too_large(&checker)) {
    renew_automata(checker.automata);
    if (run_as_given(&checker, 0).end == ENDS_SAFELY)
      confine_automata(checker.automata);
  }
  complete_automata(&checker);
  arena_free(&checker.scratch);
  return checker.automata;
}

/* A proof has met every action of every run, unless it left a process before that one's end. */
const struct actions **possible_actions(struct arena *arena, struct network *network) {
  const struct actions **all = NEW_ARRAY(arena, const struct actions *, network->processes.count);
  struct checker checker = open_checker(arena, network);
  const struct search_result run = run_to_the_end(&checker);
  const bool has_met_all = run.end == ENDS_SAFELY && !run.cuts_short;
  if (!has_met_all)
    complete_automata(&checker);
  for (int process = 0; process < (int)network->processes.count; process++)
    all[process] = has_met_all ? actions_so_far(checker.automata, process)
                               : whole_automaton(checker.automata, process);
  arena_free(&checker.scratch);
  shelve_automata(checker.automata);
  return all;
}
