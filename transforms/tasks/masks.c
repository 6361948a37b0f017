/* What vector code can do with a loop's branches, and with the accesses in them. */
#include "transforms/tasks/passes.h"

enum {
  STEP_LIMIT = 300, /* beyond this, computing every arm is unlikely to pay */
  LEAST_TRIPS = 16,
  LEAST_MASKED_SIZE = 4, /* AVX2 has no masks for less */
};

/* ---- Loops ---- */

static bool has_selection(const struct term *term) {
  return term && !is_known(term) &&
         (term->kind == TERM_SELECT || has_selection(term->operands[0]) ||
          has_selection(term->operands[1]));
}

static bool branches(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_IF || has_selection(step->value);
}

static bool is_beyond_limit(struct step *step, void *count) {
  (void)step;
  return ++*(int *)count > STEP_LIMIT;
}

/* Compilers know a total or a best only in the form that the source gives it. */
static bool carries_simply(const struct loop *loop, const struct carried *carried) {
  EACH (step, loop->step->body)
    if (assigns(*step, carried->local) ? has_selection((*step)->value)
                                       : any_step(*step, assigns, carried->local))
      return false;
  return carried->kind == CARRIES_STEPS || carried->kind == CARRIES_LAST ||
         (carried->kind == CARRIES_TOTAL && carried->local->term->type->kind == TYPE_INTEGER);
}

bool could_vectorise_flat(const struct loop *loop) {
  const struct step *step = loop->step;
  if (!step->scope.is_independent || loop->stops_early ||
      (loop->trips->kind == TERM_INTEGER && loop->trips->integer < LEAST_TRIPS))
    return false;
  EACH (carried, loop->carried)
    if (!carries_simply(loop, carried))
      return false;
  return any_step_in(&step->body, branches, NULL) &&
         !any_step_in(&step->body, is_beyond_limit, &(int){0});
}

/* ---- Accesses ---- */

static struct step *last_store(const struct steps *steps) {
  return steps->count && steps->items[steps->count - 1]->kind == STEP_STORE
             ? steps->items[steps->count - 1]
             : NULL;
}

/* If both arms end with a store to one address, one store after them does the same. */
void sink_stores(struct code *code, struct steps *steps) {
  struct steps all = {0};
  EACH (each, *steps) {
    struct step *step = *each;
    sink_stores(code, &step->body);
    sink_stores(code, &step->other);
    APPEND(code->algebra.arena, &all, step);
    struct step *first = last_store(&step->body), *second = last_store(&step->other);
    if (!first || !second || first->address != second->address ||
        first->value->type != second->value->type)
      continue;
    struct step set = {.kind = STEP_SET,
                       .local = add_local(code, "stored", first->value->type),
                       .value = first->value};
    step->body.items[step->body.count - 1] = new_step(code, set);
    set.value = second->value;
    step->other.items[step->other.count - 1] = new_step(code, set);
    first->value = set.local->term;
    APPEND(code->algebra.arena, &all, first);
  }
  *steps = all;
}

bool can_be_masked(struct task_plan *plan, const struct memory_access *access) {
  const struct polynomial offset =
      expanded_offset(&plan->code->algebra, access, &(struct assumptions){0});
  EACH (monomial, offset)
    if (monomial->atom && monomial->atom != access->loop->counter &&
        monomial->atom->depth >= access->loop->depth)
      return false;
  return access->at.base && access->at.size >= LEAST_MASKED_SIZE &&
         is_number(stride_of(&plan->code->algebra, offset, access->loop->counter), access->at.size);
}

/* The bytes are in a variable, so they are there. The conditions in the loop say nothing of the
 * index, so the dependences that were found are those of reading always. */
bool may_read_always(struct task_plan *plan, const struct memory_access *access) {
  for (const struct facts *facts = access->facts; facts->earlier != access->loop->facts;
       facts = facts->earlier)
    EACH (bound, facts->bounds)
      if (!(bound->subject->traits & TRAIT_DATA))
        return false;
  struct assumptions assumptions = {0};
  const struct polynomial offset = expanded_offset(&plan->code->algebra, access, &assumptions);
  EACH (monomial, offset)
    if (monomial->factors[0] || (monomial->atom && (monomial->atom->kind != TERM_COUNTER ||
                                                    monomial->atom->traits & TRAIT_DATA)))
      return false;
  return !assumptions.count && lies_in_variable(&plan->code->algebra, access);
}
