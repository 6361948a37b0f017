#include "analyzer/loops/code.h"

bool is_own_memory(const struct given *given) {
  return given && given->kind >= GIVEN_SCRATCH;
}

const struct given *given_of(const struct term *term) {
  return term && term->kind == TERM_GIVEN ? term->given : NULL;
}

struct given *add_given(struct code *code, const struct type *type, struct given given) {
  struct given *added = arena_copy(code->algebra.arena, &given, sizeof given);
  added->number = (int)code->givens.count;
  added->term =
      term_like(&code->algebra, (struct term){.kind = TERM_GIVEN,
                                              .type = type,
                                              .given = added,
                                              .traits = is_own_memory(added) ? TRAIT_STORAGE : 0});
  APPEND(code->algebra.arena, &code->givens, added);
  return added;
}

struct local *add_local(struct code *code, const char *name, const struct type *type) {
  struct local *local =
      NEW(code->algebra.arena, struct local, .name = name, .number = (int)code->locals.count);
  local->term = term_like(
      &code->algebra,
      (struct term){.kind = TERM_LOCAL, .type = type, .local = local, .traits = TRAIT_VARIES});
  APPEND(code->algebra.arena, &code->locals, local);
  return local;
}

struct step *new_step(struct code *code, struct step step) {
  return arena_copy(code->algebra.arena, &step, sizeof step);
}

struct step *append_step(struct code *code, struct steps *steps, struct step step) {
  APPEND(code->algebra.arena, steps, new_step(code, step));
  return steps->items[steps->count - 1];
}

bool any_step(struct step *step, step_visitor *visit, void *context) {
  return visit(step, context) || any_step_in(&step->other, visit, context) ||
         any_step_in(&step->body, visit, context);
}

bool any_step_in(const struct steps *steps, step_visitor *visit, void *context) {
  EACH (step, *steps)
    if (any_step(*step, visit, context))
      return true;
  return false;
}

static bool has_kind(struct step *step, void *kind) {
  return step->kind == *(const enum step_kind *)kind;
}

bool has_step(const struct steps *steps, enum step_kind kind) {
  return any_step_in(steps, has_kind, &kind);
}

bool calls_abroad(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_CALL && !step->call.math;
}

void each_leaf_of_step(struct algebra *algebra, const struct step *step,
                       void (*visit)(const struct term *leaf, void *context), void *context) {
  if (step->address)
    each_leaf(algebra, step->address, visit, context);
  if (step->value)
    each_leaf(algebra, step->value, visit, context);
  if (step->kind == STEP_CALL)
    EACH (argument, step->call.arguments)
      each_leaf(algebra, *argument, visit, context);
}

static bool is_step(struct step *step, void *wanted) {
  return step == wanted;
}

bool holds_step(struct step *step, const struct step *inner) {
  return any_step(step, is_step, (void *)inner);
}

bool assigns(struct step *step, void *local) {
  return step->local == local;
}

static bool jumps_out(struct step *step, void *outer) {
  return step->kind == STEP_LEAVE && !holds_step(outer, step->target);
}

bool may_leave(struct step *step) {
  return any_step(step, jumps_out, step);
}

struct steps copy_steps(struct code *code, const struct steps *steps, struct map *copies) {
  struct steps all = {0};
  EACH (step, *steps) {
    struct step *copy = append_step(code, &all, **step);
    *map_address_slot(code->algebra.arena, copies, *step) = copy;
    copy->body = copy_steps(code, &(*step)->body, copies);
    copy->other = copy_steps(code, &(*step)->other, copies);
    if (copy->kind == STEP_LEAVE && map_find_address(copies, copy->target))
      copy->target = map_find_address(copies, copy->target);
  }
  return all;
}
