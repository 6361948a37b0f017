/* Fits the branches that are left in a loop to the compiler's vectoriser, which may turn them into
 * masks. What could raise a flag in a skipped lane is pinned to its branch, and an index is
 * computed in longs. Neither changes a value. This comes last, since no other pass knows pinned
 * terms. */
#include "transforms/tasks/passes.h"

/* Where a term stands. */
struct surroundings {
  struct algebra *algebra;
  bool wraps;         /* signed arithmetic must not overflow */
  bool is_in_branch;  /* or a selection, or after a jump, in the innermost loop */
  bool is_in_address; /* of an access in such a branch */
};

/* ---- Terms ---- */

static const struct term *fitted(struct surroundings around, const struct term *term);

/* An int that does not overflow is the same when computed in longs. Only then can the compiler see
 * how an address moves under a mask. */
static bool widens_by_parts(struct surroundings around, const struct term *term) {
  return term->kind == TERM_BINARY && term->operator_kind <= OPERATOR_MULTIPLY &&
         term->type == int_type && !is_known(term) && !around.wraps;
}

static const struct term *widened(struct surroundings around, const struct term *term) {
  if (!widens_by_parts(around, term))
    return term_like(around.algebra,
                     (struct term){TERM_CONVERT, long_type, .operands = {fitted(around, term)}});
  return term_like(around.algebra, (struct term){TERM_BINARY, long_type, term->operator_kind,
                                                 .operands = {widened(around, term->operands[0]),
                                                              widened(around, term->operands[1])}});
}

/* gcc's vectoriser makes these in all lanes, though a NaN in one that is skipped raises a flag. */
static bool needs_pin(const struct term *term) {
  const bool is_quiet = term->kind == TERM_BINARY && term->operator_kind <= OPERATOR_UNEQUAL;
  return may_raise(term) && term->type->kind != TYPE_REAL && !is_quiet;
}

/* Nothing is folded. A known term has no real arithmetic, and is left for the guard to share. */
static const struct term *fitted(struct surroundings around, const struct term *term) {
  if (!term || !term->operands[0] || is_known(term))
    return term;
  if (around.is_in_address && term->kind == TERM_CONVERT && term->type == long_type &&
      widens_by_parts(around, term->operands[0]))
    return widened(around, term->operands[0]);
  struct term copy = *term;
  copy.is_pinned |= around.is_in_branch && needs_pin(term);
  copy.operands[0] = fitted(around, term->operands[0]);
  around.is_in_branch |= term->kind == TERM_SELECT;
  copy.operands[1] = fitted(around, term->operands[1]);
  copy.operands[2] = fitted(around, term->operands[2]);
  return term_like(around.algebra, copy);
}

/* ---- Steps ---- */

static void fit_own_terms(struct surroundings around, struct step *step) {
  around.wraps |= step->is_speculated;
  step->value = fitted(around, step->value);
  if (step->kind == STEP_CALL) {
    const struct terms arguments = step->call.arguments; /* which its copies share */
    step->call.arguments = (struct terms){0};
    EACH (argument, arguments)
      APPEND(around.algebra->arena, &step->call.arguments, fitted(around, *argument));
  }
  around.is_in_address = around.is_in_branch && step->kind != STEP_CALL;
  step->address = fitted(around, step->address);
}

static void fit_steps(struct surroundings around, const struct steps *steps);

static bool any_may_leave(const struct steps *steps) {
  EACH (step, *steps)
    if (may_leave(*step))
      return true;
  return false;
}

/* The head of an independent loop is printed after its body too. */
static void fit_loop(struct surroundings around, struct step *loop) {
  const bool follows_jump = loop->scope.is_independent && any_may_leave(&loop->body);
  around.is_in_branch = follows_jump;
  fit_steps(around, &loop->other);
  around.is_in_branch = any_may_leave(&loop->other);
  fit_own_terms(around, loop);
  fit_steps(around, &loop->body);
}

static void fit_step(struct surroundings around, struct step *step) {
  if (step->kind == STEP_LOOP) {
    fit_loop(around, step);
    return;
  }
  fit_own_terms(around, step);
  around.is_in_branch |= step->kind == STEP_IF && step->value->kind != TERM_HAS_MASKS;
  fit_steps(around, &step->body);
  fit_steps(around, &step->other);
}

static void fit_steps(struct surroundings around, const struct steps *steps) {
  EACH (step, *steps) {
    fit_step(around, *step);
    around.is_in_branch |= may_leave(*step);
  }
}

void fit_branches(struct task_plan *plan) {
  struct algebra *algebra = &plan->code->algebra;
  const struct surroundings usual = {algebra, .wraps = algebra->wraps_signed};
  EACH (piece, plan->pieces) {
    fit_steps(usual, &(*piece)->steps);
    fit_steps(usual, &(*piece)->parts.merge);
    fit_steps((struct surroundings){algebra, .wraps = true}, &(*piece)->parts.finish);
  }
}
