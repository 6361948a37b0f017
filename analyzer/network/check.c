/* The automata allow all that the processes can do, and at first much more. So a search that finds
 * no deadlock is a proof. One that finds some shows which doubts to sharpen; if there are none, the
 * deadlock is real, or depends on data. */
#include "analyzer/network/check.h"

#include "analyzer/network/machine/world.h"

#include <string.h>

enum { TRACE_LENGTH = 200 };
static const long WORK_LIMIT = 300L << 20;

struct checker {
  struct arena *arena, scratch;
  struct network *network;
  struct automata *automata;
  long work;
  bool is_exact;
};

static bool is_tired(const struct checker *checker) {
  return checker->work + work_of_automata(checker->automata) > WORK_LIMIT;
}

/* ---- Sharpening ---- */

static bool sharpen_action(struct world *world, const struct action *action, struct map *done,
                           struct arena *arena) {
  bool has_changed = false;
  EACH (each, action->doubts) {
    void **slot = map_slot(arena, done, &each->doubt, sizeof each->doubt);
    has_changed |= !*slot && sharpen(world, each->doubt);
    *slot = world;
  }
  return has_changed;
}

/* Whether all options that do not finish the process use one channel in one way. */
static bool is_choice_of_length(const struct action *choice) {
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

/* The length of a stream seldom matters, and costs most to follow, so it comes last. */
static bool sharpen_run(struct checker *checker, const struct exploration *run) {
  struct world *world = checker->network->world;
  struct map done = {0};
  bool has_changed = run->unknown && sharpen_action(world, run->unknown, &done, &checker->scratch);
  for (int goes_on = 0; goes_on < 2 && !has_changed; goes_on++)
    EACH (made, run->choices)
      if (is_choice_of_length(made->choice) == goes_on)
        has_changed |= sharpen_action(world, made->choice, &done, &checker->scratch);
  return has_changed;
}

/* Too many states come from counts that are followed too far, or from choices that are none. */
static bool lighten_search(struct checker *checker) {
  struct world *world = checker->network->world;
  bool has_changed = blunt_counters(world);
  for (int number = has_changed ? 0 : count_actions(checker->automata); number--;)
    EACH (each, action_numbered(checker->automata, number)->doubts)
      has_changed |= each->doubt >= 0 && world->doubts.items[each->doubt].kind != DOUBT_COUNTER &&
                     sharpen(world, each->doubt);
  return has_changed;
}

static struct exploration decide(struct checker *checker, const int64_t *capacities,
                                 size_t trace_length) {
  for (;;) {
    arena_free(&checker->scratch);

    const struct exploration run = explore_network(&checker->scratch, checker->network,
                                                   checker->automata, capacities, trace_length);
    checker->work += run.work;
    if (run.end == ENDS_SAFELY)
      return run;
    if (is_tired(checker))
      return (struct exploration){.end = ENDS_TIRED};
    if (!(run.end == ENDS_TIRED ? lighten_search(checker) : sharpen_run(checker, &run)))
      return run;
    renew_automata(checker->automata);
  }
}

/* ---- Capacities ---- */

static int64_t least_capacity(const struct channel *channel) {
  return channel->primed > 1 ? channel->primed : 1;
}

static int64_t *first_capacities(const struct checker *checker, bool as_given) {
  const struct network *network = checker->network;
  int64_t *capacities = NEW_ARRAY(checker->arena, int64_t, network->channels.count + 1);
  for (size_t number = 0; number < network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    const int64_t given = channel->capacity < NO_END ? channel->capacity : NO_END;
    capacities[number] =
        as_given && given > least_capacity(channel) ? given : least_capacity(channel);
  }
  return capacities;
}

/* Parks's rule: of the full FIFOs on the cycle, the smallest doubles. */
static struct exploration grow(struct checker *checker, int64_t *capacities, bool may_all_grow,
                               size_t trace_length) {
  for (;;) {
    const struct exploration run = decide(checker, capacities, trace_length);
    int64_t *smallest = NULL;
    EACH (wait, run.cycle)
      if (wait->is_write && capacities[wait->channel] < CAPACITY_LIMIT &&
          (may_all_grow ||
           checker->network->channels.items[wait->channel].capacity == CAPACITY_GROWS) &&
          (!smallest || capacities[wait->channel] < *smallest))
        smallest = &capacities[wait->channel];
    if (!smallest)
      return run;
    *smallest = *smallest * 2 < CAPACITY_LIMIT ? *smallest * 2 : CAPACITY_LIMIT;
  }
}

static bool rests_only_on_going_on(const struct exploration *run) {
  EACH (made, run->choices)
    if (!is_choice_to_go_on(made->choice) || is_final_action(made->option))
      return false;
  return !run->may_dissolve;
}

/* More room never makes a deadlock, so each channel can be searched by halves. */
static void shrink(struct checker *checker, int64_t *capacities, size_t number) {
  int64_t failing = least_capacity(&checker->network->channels.items[number]) - 1;
  int64_t working = capacities[number];
  bool is_real = true;
  while (working - failing > 1) {
    capacities[number] = failing + (working - failing) / 2;
    const struct exploration run = decide(checker, capacities, 0);
    *(run.end == ENDS_SAFELY ? &working : &failing) = capacities[number];
    if (run.end != ENDS_SAFELY)
      is_real = run.end == ENDS_IN_DEADLOCK && rests_only_on_going_on(&run);
  }
  capacities[number] = working;
  checker->is_exact &= is_real;
}

static const int64_t *find_smallest(struct checker *checker) {
  int64_t *capacities = first_capacities(checker, false);
  if (grow(checker, capacities, true, 0).end != ENDS_SAFELY)
    return NULL;
  for (size_t number = 0; number < checker->network->channels.count; number++)
    if (is_tired(checker))
      checker->is_exact = false;
    else
      shrink(checker, capacities, number);
  return capacities;
}

/* ---- Verdicts ---- */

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

static void search_network(struct checker *checker, struct network_check *check) {
  const struct network *network = checker->network;
  const struct exploration run =
      grow(checker, first_capacities(checker, true), false, TRACE_LENGTH);
  const bool goes_on = rests_only_on_going_on(&run);
  if (run.end != ENDS_SAFELY)
    describe_run(checker, &run, check);
  checker->work = -work_of_automata(checker->automata);
  check->smallest = run.end == ENDS_UNKNOWN ? NULL : find_smallest(checker);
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

struct network_check check_network(struct arena *arena, struct network *network) {
  struct network_check check = {.overfilled = NOBODY, .has_no_cycle = !has_cycle(arena, network)};
  struct checker checker = {arena, .network = network, .is_exact = true};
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
    check.smallest = first_capacities(&checker, false);
    check.is_exact = true;
  } else {
    checker.automata = open_automata(network);
    search_network(&checker, &check);
    close_automata(checker.automata);
    arena_free(&checker.scratch);
  }
  check_priming(network, &check);
  return check;
}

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

struct automata *extract_automata(struct network *network) {
  struct checker checker = {network->world->arena, .network = network,
                            .automata = open_automata(network)};
  for (;;) {
    grow(&checker, first_capacities(&checker, true), false, 0);
    if (!sharpen_unknown_actions(&checker))
      break;
    renew_automata(checker.automata);
  }
  arena_free(&checker.scratch);
  return checker.automata;
}
