/* The automata allow all that the processes can do, and at first much more. So a search that finds
 * no deadlock is a proof. One that finds some shows which doubts to sharpen; if there are none, the
 * deadlock is real, or depends on data. */
#include "analyzer/network/check/checker.h"

#include <limits.h>

enum { GLANCE_WORK = 2 << 20, FOLLOWING_WORK = 100 << 20 };
static const long WORK_LIMIT = 300L << 20;

struct checker open_checker(struct arena *arena, struct network *network) {
  struct automata *automata = open_automata(network);
  return (struct checker){arena, .network = network, .automata = automata,
                          .work = -work_of_automata(automata),
                          .first = sharpness_of(network->world)};
}

static long work_of(const struct checker *checker) {
  return checker->work + work_of_automata(checker->automata);
}

bool is_checker_tired(const struct checker *checker) {
  return work_of(checker) > WORK_LIMIT;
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

/* The length of a stream seldom matters, and costs most to follow, so it comes last. */
static bool sharpen_run(struct checker *checker, const struct search_result *run) {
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

/* ---- Tactics ---- */

static struct search_result search_once(struct checker *checker, const int64_t *capacities,
                                        size_t trace_length) {
  const bool glances = checker->network->world->tactic == TACTIC_GLANCE;
  const long most = glances ? GLANCE_WORK : RUN_WORK;
  const bool is_trial = checker->horizon && checker->horizon < most;
  arena_free(&checker->scratch);
  begin_search(checker->automata, glances ? GLANCE_WORK : WORK_LIMIT);
  struct search_result run =
      search_for_deadlock(&checker->scratch, checker->network, checker->automata, capacities,
                          trace_length, is_trial ? checker->horizon : most);
  end_search(checker->automata);
  checker->work += run.work;
  if (is_trial && run.end == ENDS_TIRED && run.work > checker->horizon)
    run.end = ENDS_SAFELY;
  if (run.end == ENDS_IN_DEADLOCK && run.work > checker->deepest_failure)
    checker->deepest_failure = run.work;
  return run;
}

/* Runs that the processes cannot make sharpen doubts that do not matter, so following starts anew.
 * If it fails too, the search goes on from where the glance ended. False if it is there already. */
static bool change_tactic(struct checker *checker) {
  struct world *world = checker->network->world;
  if (world->tactic++ == TACTIC_FOLLOW)
    return restore_sharpness(world, &world->glanced);
  world->glanced = sharpness_of(world);
  restore_sharpness(world, &checker->first);
  return true;
}

static bool relieve_search(struct checker *checker) {
  return (checker->network->world->tactic != TACTIC_PERSIST && change_tactic(checker)) ||
         lighten_search(checker);
}

struct search_result decide_deadlock(struct checker *checker, const int64_t *capacities,
                                     size_t trace_length) {
  static const long allowances[] = {
      [TACTIC_GLANCE] = GLANCE_WORK, [TACTIC_FOLLOW] = FOLLOWING_WORK, [TACTIC_PERSIST] = LONG_MAX};
  const struct world *world = checker->network->world;
  for (const long start = work_of(checker);; renew_automata(checker->automata)) {
    const struct search_result run = search_once(checker, capacities, trace_length);
    if (run.end == ENDS_SAFELY)
      return run;
    if (is_checker_tired(checker))
      return (struct search_result){.end = ENDS_TIRED};
    if (!(run.end == ENDS_TIRED ? relieve_search(checker) : sharpen_run(checker, &run)))
      return run;
    if (run.end != ENDS_TIRED && work_of(checker) - start > allowances[world->tactic])
      change_tactic(checker);
  }
}
