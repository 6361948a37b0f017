/* Whether a loop's iterations may run in parts at the same time: each local that it carries can be
 * put together from the parts, and no iteration touches memory that another writes, unless each
 * part can have its own. */
#include "transforms/tasks/passes.h"

enum { HISTOGRAM_LIMIT = 1 << 20 }; /* bytes, which each part must clear and add up */

/* ---- Control and locals ---- */

static const char *find_obstacle(struct arena *arena, const struct loop *loop) {
  if (any_step(loop->step, calls_abroad, NULL) || has_step(&loop->step->body, STEP_TOUCH))
    return "it calls code that Weft cannot see";
  if (loop->stops_early)
    return "it may stop early";
  if (!loop->trips || (!loop->parent && !is_known(loop->trips)))
    return "how often it runs is not known when it starts";
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_DEPENDENCE ||
        (carried->kind == CARRIES_STEPS && !loop->parent && !is_known(carried->step)))
      return format(arena, "'%s' carries a value from one iteration to the next%s%s",
                    carried->local->name, carried->obstacle ? ": " : "",
                    carried->obstacle ? carried->obstacle : "");
  return NULL;
}

static bool is_late(const struct trace *trace, const struct loop *loop) {
  unsigned traits = loop->counter->traits;
  const struct memory_accesses accesses = accesses_in(trace, loop);
  EACH (access, accesses)
    traits |= (*access)->is_written ? (*access)->at.offset->traits : 0;
  return traits & TRAIT_LATE;
}

/* ---- Histograms ---- */

static bool is_count(struct task_plan *plan, const struct loop *loop, struct memory_accesses linked,
                     const struct memory_access *access, struct assumptions *assumptions) {
  const struct step *addition = NULL;
  EACH (other, linked)
    if ((*other)->is_written && (*other)->loaded && (*other)->loaded == access->loaded)
      addition = (*other)->step;
  if (!addition || access->row || access->loaded->type != linked.items[0]->loaded->type ||
      reaches_sink(plan->trace, loop, access->loaded, addition))
    return false;
  EACH (carried, loop->carried)
    if (term_mentions(&plan->code->algebra, carried->end, access->loaded))
      return false;
  return is_aligned(&plan->code->algebra, access, assumptions);
}

/* Integers that are only added to can be counted from zero in each part, and added up afterwards.
 */
static const struct range *histogram_bytes(struct task_plan *plan, const struct loop *loop,
                                           struct memory_accesses linked,
                                           struct assumptions *assumptions) {
  struct algebra *algebra = &plan->code->algebra;
  const struct range *bytes = linked.items[0]->at.bytes;
  EACH (access, linked) {
    if (!is_count(plan, loop, linked, *access, assumptions))
      return NULL;
    bytes = RANGE(algebra, join, bytes, (*access)->at.bytes);
  }
  const struct assumption is_short = {RANGE(algebra, subtract, bytes, bytes),
                                      range_between(algebra, -HISTOGRAM_LIMIT, HISTOGRAM_LIMIT),
                                      "a histogram is too large to copy"};
  return add_assumption(algebra, assumptions, is_short, true) ? bytes : NULL;
}

/* ---- Memory ---- */

/* The loop directly inside this one that holds all the accesses in its body, or NULL. */
static const struct loop *loop_around_all(const struct loop *loop,
                                          struct memory_accesses accesses) {
  const struct loop *found = NULL;
  EACH (access, accesses) {
    const struct loop *inner = nest_of(loop, *access);
    if (!inner || (found && inner != found) || (*access)->is_in_head)
      return NULL;
    found = inner;
  }
  return found;
}

/* What is scratch for an inner loop is scratch for this one too, provided that the inner one runs.
 */
static const struct range *nested_scratch_bytes(struct task_plan *plan, const struct loop *loop,
                                                struct memory_accesses accesses,
                                                struct assumptions *assumptions) {
  struct algebra *algebra = &plan->code->algebra;
  const size_t count = assumptions->count;
  const struct range *bytes = scratch_bytes(plan, accesses, loop, assumptions);
  const struct loop *inner = loop_around_all(loop, accesses);
  if (bytes || !inner || !inner->trips || !is_known(inner->trips) || inner->stops_early)
    return bytes;
  assumptions->count = count;
  return assume_it_runs(algebra, assumptions, inner)
             ? nested_scratch_bytes(plan, inner, accesses, assumptions)
             : NULL;
}

static bool make_private(struct task_plan *plan, const struct loop *loop,
                         const struct memory_access *access, struct splitting *splitting) {
  struct private_memory memory = {.name = access->step->memory.name, .base = access->at.base};
  struct assumptions assumptions = {0};
  memory.accesses = linked_accesses(plan, accesses_in(plan->trace, loop), access);
  memory.bytes = nested_scratch_bytes(plan, loop, memory.accesses, &assumptions);
  if (!memory.bytes) {
    assumptions.count = 0;
    memory.bytes = histogram_bytes(plan, loop, memory.accesses, &assumptions);
    memory.counted = memory.bytes ? access->loaded->type : NULL;
  }
  if (!memory.bytes)
    return false;
  EACH (assumption, assumptions)
    APPEND(plan->arena, &splitting->assumptions, *assumption);
  APPEND(plan->arena, &splitting->privates, memory);
  return true;
}

/* Memory that is declared in the loop belongs to one iteration. */
static bool is_unshared(const struct loop *loop, const struct splitting *splitting,
                        struct memory_access *access) {
  if (is_on_stack(access))
    for (const struct loop *around = access->loop; around != loop->parent; around = around->parent)
      if (around->step == given_of(access->at.base)->loop)
        return true;
  return is_made_private(splitting, access);
}

static bool is_apart_from_all(struct task_plan *plan, const struct loop *loop,
                              const struct memory_access *write, struct separations *tests) {
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  EACH (other, accesses)
    if (!are_apart_across(plan->prover, (struct occurrence){write, loop},
                          (struct occurrence){*other, loop}, tests))
      return false;
  return true;
}

struct splitting judge_loop(struct task_plan *plan, const struct loop *loop) {
  struct splitting splitting = {.obstacle = find_obstacle(plan->arena, loop)};
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  EACH (write, accesses) {
    if (splitting.obstacle || !(*write)->is_written || is_unshared(loop, &splitting, *write))
      continue;
    const size_t test_count = splitting.tests.count;
    if (is_apart_from_all(plan, loop, *write, &splitting.tests))
      continue;
    splitting.tests.count = test_count;
    if (!(*write)->at.base || !make_private(plan, loop, *write, &splitting))
      splitting.obstacle =
          format(plan->arena, "one iteration may touch what another writes to '%s'",
                 (*write)->step->memory.name);
  }
  splitting.is_late = splitting.obstacle && is_late(plan->trace, loop);
  return splitting;
}

/* ---- For the compiler's vectoriser ---- */

static bool mark_if_independent(struct step *step, void *context) {
  struct task_plan *plan = context;
  const struct loop *loop = loop_of(plan->trace, step);
  if (!loop || !loop->trips || has_step(&step->body, STEP_LOOP) ||
      any_step(step, calls_abroad, NULL))
    return false;
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  const size_t assumption_count = plan->trace->assumptions.count;
  step->scope.is_independent = true;
  EACH (write, accesses)
    if ((*write)->is_written && step->scope.is_independent)
      step->scope.is_independent = is_apart_from_all(plan, loop, *write, NULL);
  /* It is not worth a fallback. */
  step->scope.is_independent &= retract_assumptions(plan->trace, assumption_count);
  return false;
}

void mark_independent_loops(struct task_plan *plan) {
  any_step_in(&plan->code->steps, mark_if_independent, plan);
}
