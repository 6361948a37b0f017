#include "transforms/image/choose.h"

/* The cost of a call that runs the callee's own regions; negative if the library would have work.
 */
static int cost_of_call(struct effects *effects, const struct map *by_function,
                        const struct function *function) {
  const struct library_function *known = find_library_function(effects->program, function);
  const unsigned reach = known ? known->reach : summarize(effects, function)->reach;
  if (!(reach & REACH_OPERATION))
    return 0;
  const struct candidates *candidates = map_find_address(by_function, function);
  if (!candidates || candidates->findings.leftovers.count)
    return -1;
  int cost = 0;
  EACH (plan, candidates->plans)
    cost += (*plan)->cost;
  return cost;
}

/* A callee takes its images to be different, so a call that passes one twice needs the caller. */
static bool gains_by_fusing(struct effects *effects, const struct map *by_function,
                            const struct region_plan *plan) {
  int separate_cost = 0;
  EACH (function, plan->region->evaluation.called) {
    const int cost = cost_of_call(effects, by_function, *function);
    if (cost < 0)
      return true;
    separate_cost += cost;
  }
  return plan->cost != separate_cost || plan->region->evaluation.passes_pointer_twice;
}

struct tally {
  struct arena *arena;
  struct map mentions; /* by function: those that never run while the guards pass */
};

static size_t *mentions_of(struct tally *tally, const struct function *function) {
  void **slot = map_address_slot(tally->arena, &tally->mentions, function);
  return *slot ? *slot : (*slot = NEW(tally->arena, size_t, 0));
}

static bool count_mention(const struct expression *expression, void *tally) {
  if (expression->kind == EXPRESSION_FUNCTION)
    ++*mentions_of(tally, expression->function);
  return false;
}

/* Returns whether it found another function whose every call is inside a region. */
static bool absorb_helpers(const struct program_candidates *all) {
  struct arena scratch = {0};
  struct tally tally = {.arena = &scratch};
  EACH (each, *all) {
    if ((*each)->is_absorbed)
      any_expression((*each)->findings.function->body, count_mention, &tally);
    EACH (plan, (*each)->chosen)
      for (size_t index = 0; index < (*plan)->region->run.count; index++)
        any_expression((*plan)->region->run.statements[index], count_mention, &tally);
  }
  bool found = false;
  EACH (each, *all) {
    const struct function *function = (*each)->findings.function;
    if (!(*each)->is_absorbed && function->is_static && function->mentions &&
        function->mentions == *mentions_of(&tally, function)) {
      found = (*each)->is_absorbed = true;
      (*each)->chosen.count = 0;
    }
  }
  arena_free(&scratch);
  return found;
}

void choose_regions(struct effects *effects, const struct program_candidates *all) {
  struct map by_function = {0};
  EACH (each, *all)
    *map_address_slot(effects->arena, &by_function, (*each)->findings.function) = *each;
  EACH (each, *all)
    EACH (plan, (*each)->plans)
      if (gains_by_fusing(effects, &by_function, *plan))
        APPEND(effects->arena, &(*each)->chosen, *plan);
  while (absorb_helpers(all))
    continue;
}
