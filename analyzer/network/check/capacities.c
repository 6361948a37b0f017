/* Capacities that grow until a network is safe, and shrink while it stays so. */
#include "analyzer/base/numbers.h"
#include "analyzer/network/check/checker.h"

#include <weft/capacity.h>

enum { NEAREST_HORIZON = 2048 };

static int64_t least_capacity(const struct channel *channel) {
  return greater(channel->primed, 1);
}

int64_t starting_capacity(const struct channel *channel) {
  return greater(lesser(channel->capacity, NO_END), least_capacity(channel));
}

int64_t *first_capacities(struct arena *arena, const struct network *network, bool as_given) {
  int64_t *capacities = NEW_ARRAY(arena, int64_t, network->channels.count + 1);
  for (size_t number = 0; number < network->channels.count; number++)
    capacities[number] =
        (as_given ? starting_capacity : least_capacity)(&network->channels.items[number]);
  return capacities;
}

bool has_room_for(const struct network *network, const int64_t *smallest) {
  for (size_t number = 0; smallest && number < network->channels.count; number++) {
    const int64_t capacity = network->channels.items[number].capacity;
    if (capacity != CAPACITY_GROWS && smallest[number] > greater(capacity, 1))
      return false;
  }
  return smallest;
}

/* Parks's rule: of the full FIFOs on the cycle, the smallest doubles. */
static struct search_result grow(struct checker *checker, int64_t *capacities, bool may_all_grow,
                                 size_t trace_length) {
  for (;;) {
    const struct search_result run = decide_deadlock(checker, capacities, trace_length);
    int64_t *smallest = NULL;
    EACH (wait, run.cycle)
      if (wait->is_write && capacities[wait->channel] < WEFT_CAPACITY_LIMIT &&
          (may_all_grow ||
           checker->network->channels.items[wait->channel].capacity == CAPACITY_GROWS) &&
          (!smallest || capacities[wait->channel] < *smallest))
        smallest = &capacities[wait->channel];
    if (!smallest)
      return run;
    *smallest = lesser(*smallest * 2, WEFT_CAPACITY_LIMIT);
  }
}

struct search_result run_as_given(struct checker *checker, size_t trace_length) {
  return grow(checker, first_capacities(checker->arena, checker->network, true), false,
              trace_length);
}

bool is_safe_with_usual_room(struct checker *checker) {
  const struct network *network = checker->network;
  int64_t *capacities = first_capacities(checker->arena, network, true);
  const int64_t usual = (int64_t)weft_first_capacity(network->channels.count);
  for (size_t number = 0; number < network->channels.count; number++)
    if (network->channels.items[number].capacity == CAPACITY_GROWS)
      capacities[number] = greater(capacities[number], usual);
  return grow(checker, capacities, false, 0).end == ENDS_SAFELY;
}

struct search_result run_to_the_end(struct checker *checker) {
  int64_t *capacities = first_capacities(checker->arena, checker->network, true);
  const struct search_result run = grow(checker, capacities, false, 0);
  return run.end == ENDS_IN_DEADLOCK && !run.choices.count ? grow(checker, capacities, true, 0)
                                                           : run;
}

bool rests_only_on_going_on(const struct search_result *run) {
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
    const struct search_result run = decide_deadlock(checker, capacities, 0);
    *(run.end == ENDS_SAFELY ? &working : &failing) = capacities[number];
    if (run.end != ENDS_SAFELY)
      is_real = run.end == ENDS_IN_DEADLOCK && rests_only_on_going_on(&run);
  }
  capacities[number] = working;
  checker->is_exact &= is_real;
}

static void shrink_all(struct checker *checker, int64_t *capacities) {
  checker->is_exact = true;
  for (size_t number = 0; number < checker->network->channels.count; number++)
    if (is_checker_tired(checker))
      checker->is_exact = false;
    else
      shrink(checker, capacities, number);
}

/* Most deadlocks come early, so each trial only looks a little further than the last of them, and
 * just the outcome is proved. If that fails, the trials start again and look further. */
const int64_t *smallest_capacities(struct checker *checker) {
  int64_t *proved = first_capacities(checker->arena, checker->network, false);
  const size_t size = checker->network->channels.count * sizeof *proved;
  checker->deepest_failure = NEAREST_HORIZON;
  if (grow(checker, proved, true, 0).end != ENDS_SAFELY)
    return NULL;
  for (long reach = checker->deepest_failure; !is_checker_tired(checker);) {
    int64_t *capacities = arena_copy(checker->arena, proved, size);
    checker->horizon = reach + reach / 2;
    shrink_all(checker, capacities);
    checker->horizon = 0;
    const struct search_result run = decide_deadlock(checker, capacities, 0);
    if (run.end == ENDS_SAFELY)
      return capacities;
    reach = run.end == ENDS_IN_DEADLOCK ? 2 * (run.work > reach ? run.work : reach) : RUN_WORK;
  }
  checker->is_exact = false;
  return proved;
}
