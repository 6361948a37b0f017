/* From the searches to a verdict. */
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

static const struct action *culprit_of(const struct search_result *run) {
  const struct choice_made *heaviest = NULL;
  EACH (made, run->choices)
    heaviest = !heaviest || weight_of(made) > weight_of(heaviest) ? made : heaviest;
  return run->end == ENDS_UNKNOWN ? run->unknown : heaviest ? heaviest->choice : NULL;
}

static void describe_run(const struct checker *checker, const struct search_result *run,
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

/* A channel grows only for a writer on the circle. One that waits beside it might have gone on, and
 * so had the circle stopped, with the room that its channel gets at first. That varies by target.
 */
static void doubt_first_room(struct checker *checker, struct network_check *check) {
  const struct channel *full = NULL;
  EACH (wait, check->waiting)
    if (wait->is_write &&
        checker->network->channels.items[wait->channel].capacity == CAPACITY_GROWS)
      full = &checker->network->channels.items[wait->channel];
  checker->work = -work_of_automata(checker->automata);
  if (!full || !is_safe_with_usual_room(checker))
    return;
  check->verdict = NETWORK_UNKNOWN;
  check->obscurity = (struct obscurity){
      .place = full->place, .subject = "how much room a channel of capacity 0 starts with"};
}

static void search_network(struct checker *checker, struct network_check *check,
                           bool wants_smallest) {
  const struct network *network = checker->network;
  const struct search_result run = run_as_given(checker, TRACE_LENGTH);
  const bool goes_on = rests_only_on_going_on(&run);
  if (run.end == ENDS_SAFELY && !wants_smallest)
    return;
  if (run.end != ENDS_SAFELY)
    describe_run(checker, &run, check);
  checker->work = -work_of_automata(checker->automata);
  check->smallest = run.end == ENDS_UNKNOWN ? NULL : smallest_capacities(checker);
  check->is_exact = check->smallest && checker->is_exact;
  if (run.end == ENDS_SAFELY || has_room_for(network, check->smallest))
    *check = (struct network_check){
        .overfilled = NOBODY, .smallest = check->smallest, .is_exact = check->is_exact};
  else
    check->verdict =
        run.end == ENDS_IN_DEADLOCK ? judge_deadlock(network, check, goes_on) : NETWORK_UNKNOWN;
  if (check->verdict == NETWORK_DEADLOCKS)
    doubt_first_room(checker, check);
}

/* What the block writes after it has added a process may or may not be read in time. */
static void check_priming(const struct network *network, struct network_check *check) {
  EACH (channel, network->channels) {
    if (channel->capacity == CAPACITY_GROWS || channel->primed <= channel->capacity ||
        !channel->primed)
      continue;
    const bool is_real = is_overfilled(channel, channel->capacity);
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

static bool is_beyond_proof(const struct network *network, bool has_no_cycle) {
  bool block_reads = false;
  EACH (channel, network->channels)
    block_reads |= channel->reader == THE_BLOCK;
  return network->shape.subject ||
         (network->unchecked.subject &&
          (!has_no_cycle || network->block || block_reads || inits_may_talk(network)));
}

static struct network_check check_for(struct arena *arena, struct network *network,
                                      bool wants_smallest) {
  struct network_check check = {.overfilled = NOBODY, .has_no_cycle = !has_cycle(arena, network)};
  if (is_beyond_proof(network, check.has_no_cycle))
    return (struct network_check){NETWORK_UNKNOWN, .overfilled = NOBODY,
                                  .obscurity = first_obscurity(network)};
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
