/* From the searches of check/ to a verdict. */
#include "analyzer/network/check/checker.h"

enum { TRACE_LENGTH = 200 };

static int root_of(int *parents, int process) {
  while (parents[process] != process)
    process = parents[process] = parents[parents[process]];
  return process;
}

/* Processes in a deadlock wait in a circle, and two cannot both wait on one channel. */
static bool has_cycle(struct arena *arena, const struct network *network) {
  int *parents = NEW_ARRAY(arena, int, network->processes.count + 1);
  for (int process = 0; process < (int)network->processes.count; process++)
    parents[process] = process;
  EACH (channel, network->channels) {
    if (channel->writer < 0 || channel->reader < 0)
      continue;
    const int writer = root_of(parents, channel->writer),
              reader = root_of(parents, channel->reader);
    if (writer == reader)
      return true;
    parents[writer] = reader;
  }
  return false;
}

static struct obscurity obscurity_behind(const struct world *world, const struct action *action) {
  const struct placed_doubt *doubt = &action->doubts.items[action->doubts.count - 1];
  struct obscurity obscurity = obscurity_of(world, doubt->doubt);
  obscurity.place = doubt->place;
  return obscurity;
}

static struct transfers kept(struct arena *arena, struct transfers transfers) {
  struct transfers copy = {0};
  EACH (transfer, transfers)
    APPEND(arena, &copy, *transfer);
  return copy;
}

/* One that finishes a process early or leads to different transfers says most about a run, and one
 * that only goes on says least. */
static int weight_of(const struct choice_made *made) {
  if (is_choice_to_go_on(made->choice))
    return is_final_action(made->option) ? 2 : 0;
  return is_choice_of_length(made->choice) ? 1 : 3;
}

static const struct action *culprit_of(const struct exploration *run) {
  const struct choice_made *heaviest = NULL;
  EACH (made, run->choices)
    heaviest = !heaviest || weight_of(made) > weight_of(heaviest) ? made : heaviest;
  return run->end == ENDS_UNKNOWN ? run->unknown : heaviest ? heaviest->choice : NULL;
}

static void describe_run(const struct checker *checker, const struct exploration *run,
                         struct network_check *check) {
  const struct world *world = checker->network->world;
  check->cycle = kept(checker->arena, run->cycle);
  check->waiting = kept(checker->arena, run->waiting);
  check->trace = kept(checker->arena, run->trace);
  check->transfer_count = run->transfer_count;
  const struct action *culprit = culprit_of(run);
  EACH (made, run->choices)
    check->trips += culprit && made->choice->process == culprit->process;
  if (run->end == ENDS_TIRED)
    check->obscurity = (struct obscurity){.place = checker->network->place,
                                          .subject = "more states than Weft searches"};
  else if (culprit)
    check->obscurity = obscurity_behind(world, culprit);
}

static bool holds_smallest(const struct network *network, const int64_t *smallest) {
  for (size_t number = 0; smallest && number < network->channels.count; number++) {
    const int64_t capacity = network->channels.items[number].capacity;
    if (capacity != CAPACITY_GROWS && smallest[number] > (capacity < 0 ? 1 : capacity))
      return false;
  }
  return smallest;
}

/* A run that needs only a long enough input is real if it is one of a network with fixed rates,
 * which a cure shows, or if no capacity plays a part in it. */
static enum network_verdict judge_deadlock(const struct network *network,
                                           struct network_check *check, bool goes_on) {
  bool is_full = false;
  EACH (wait, check->cycle) {
    const struct channel *channel = &network->channels.items[wait->channel];
    is_full |= wait->is_write;
    if (wait->is_write && channel->capacity == CAPACITY_UNKNOWN) {
      check->obscurity = (struct obscurity){.place = channel->place,
                                            .subject = "a capacity that only a run knows"};
      return NETWORK_UNKNOWN;
    }
  }
  const bool is_real = !check->obscurity.subject || (goes_on && (check->smallest || !is_full));
  return is_real ? NETWORK_DEADLOCKS : NETWORK_UNKNOWN;
}

static void search_network(struct checker *checker, struct network_check *check,
                           bool wants_smallest) {
  const struct network *network = checker->network;
  const struct exploration run = run_as_given(checker, TRACE_LENGTH);
  const bool goes_on = rests_only_on_going_on(&run);
  if (run.end == ENDS_SAFELY && !wants_smallest)
    return;
  if (run.end != ENDS_SAFELY)
    describe_run(checker, &run, check);
  checker->work = -work_of_automata(checker->automata);
  check->smallest = run.end == ENDS_UNKNOWN ? NULL : smallest_capacities(checker);
  check->is_exact = check->smallest && checker->is_exact;
  if (run.end == ENDS_SAFELY || holds_smallest(network, check->smallest))
    *check = (struct network_check){
        .overfilled = NOBODY, .smallest = check->smallest, .is_exact = check->is_exact};
  else
    check->verdict =
        run.end == ENDS_IN_DEADLOCK ? judge_deadlock(network, check, goes_on) : NETWORK_UNKNOWN;
}

/* Nothing reads while the block writes, until it has added the reader. */
static void check_priming(const struct network *network, struct network_check *check) {
  EACH (channel, network->channels) {
    if (channel->capacity == CAPACITY_GROWS || channel->primed <= channel->capacity ||
        !channel->primed)
      continue;
    const bool is_real = channel->capacity > 0 && channel->primed_early > channel->capacity;
    if (!is_real && (check->verdict != NETWORK_PROVED))
      continue;
    *check = (struct network_check){.verdict = is_real ? NETWORK_DEADLOCKS : NETWORK_UNKNOWN,
                                    .overfilled =
                                        is_real ? (int)(channel - network->channels.items) : NOBODY,
                                    .smallest = check->smallest,
                                    .is_exact = check->is_exact};
    if (!is_real)
      check->obscurity = (struct obscurity){
          .place = channel->place,
          .subject = network->block ? "whether all that the block writes fits this channel"
                                    : "whether all that the inits write fits this channel"};
  }
}

/* One that overfills a channel deadlocks even a network without a cycle. */
static bool inits_may_talk(const struct network *network) {
  EACH (process, network->processes)
    if (!process->kind->init ||
        conduct_of(network->world->conducts, process->kind->init)->habits & HABIT_TALKS)
      return true;
  return false;
}

static struct network_check check_for(struct arena *arena, struct network *network,
                                      bool wants_smallest) {
  struct network_check check = {.overfilled = NOBODY, .has_no_cycle = !has_cycle(arena, network)};
  bool block_reads = false;
  EACH (channel, network->channels)
    block_reads |= channel->reader == THE_BLOCK;
  if (network->shape.subject ||
      (network->unchecked.subject &&
       (!check.has_no_cycle || network->block || block_reads || inits_may_talk(network))))
    return (struct network_check){NETWORK_UNKNOWN, .overfilled = NOBODY,
                                  .obscurity =
                                      network->shape.subject ? network->shape : network->unchecked};
  if (check.has_no_cycle) {
    check.smallest = first_capacities(arena, network, false);
    check.is_exact = true;
  } else {
    struct checker checker = open_checker(arena, network);
    search_network(&checker, &check, wants_smallest);
    const bool was_quick = !wants_smallest && check.verdict == NETWORK_PROVED && !check.smallest;
    (was_quick ? shelve_automata : close_automata)(checker.automata);
    arena_free(&checker.scratch);
  }
  check_priming(network, &check);
  return check;
}

struct network_check check_network(struct arena *arena, struct network *network) {
  return check_for(arena, network, true);
}

struct network_check check_as_given(struct arena *arena, struct network *network) {
  return check_for(arena, network, false);
}

/* ---- Automata for others ---- */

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

/* Messages that never come can multiply the states. Blunting would cure that, but lose the proof.
 */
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
  const struct exploration run = run_to_the_end(&checker);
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
