/* The code that runs a loop in parts, and puts their results together in the loop's order. */
#include "transforms/tasks/passes.h"

#include <math.h>

enum { WAS_ASSIGNED = 1, WAS_NAN = 2 };

struct divider {
  struct code *code;
  struct algebra *algebra;
  const struct loop *loop;
  struct parts *parts;
};

static void add_set(const struct divider *divider, struct steps *steps, struct local *local,
                    const struct term *value) {
  append_step(divider->code, steps,
              (struct step){.kind = STEP_SET,
                            .local = local,
                            .value = term_convert(divider->algebra, local->term->type, value)});
}

static struct steps *add_if(const struct divider *divider, const struct term *condition) {
  return &append_step(
              divider->code, &divider->parts->merge,
              (struct step){.kind = STEP_IF, .value = term_truth(divider->algebra, condition)})
              ->body;
}

/* Returns the part's value, as the merge sees it. */
static const struct term *keep(const struct divider *divider, struct local *local) {
  struct local *partial = add_local(divider->code, local->name, local->term->type);
  APPEND(divider->algebra->arena, &divider->parts->kept, (struct kept){local, partial});
  return partial->term;
}

/* ---- Whether a part assigned a local ---- */

static void insert_marks(const struct divider *divider, struct steps *steps,
                         const struct local *watched, struct step mark) {
  struct steps marked = {0};
  EACH (step, *steps) {
    insert_marks(divider, &(*step)->body, watched, mark);
    insert_marks(divider, &(*step)->other, watched, mark);
    APPEND(divider->algebra->arena, &marked, *step);
    if ((*step)->local == watched)
      append_step(divider->code, &marked, mark);
  }
  *steps = marked;
}

static const struct term *watch(const struct divider *divider, const struct local *watched,
                                bool notes_nan) {
  struct algebra *algebra = divider->algebra;
  struct local *flags = add_local(divider->code, "assigned", int_type);
  const struct term *value = term_integer(algebra, int_type, WAS_ASSIGNED);
  if (notes_nan)
    value = term_binary(
        algebra, OPERATOR_OR, flags->term,
        term_select(algebra, term_binary(algebra, OPERATOR_UNEQUAL, watched->term, watched->term),
                    term_integer(algebra, int_type, WAS_NAN), value));
  const struct step mark = {.kind = STEP_SET, .local = flags, .value = value};
  insert_marks(divider, &divider->loop->step->body, watched, mark);
  insert_marks(divider, &divider->loop->step->other, watched, mark);
  APPEND(algebra->arena, &divider->parts->flags, flags);
  add_set(divider, &divider->parts->start, flags, term_zero(algebra, int_type));
  return keep(divider, flags);
}

/* ---- Totals. A part's may overflow where the whole does not, so they wrap. ---- */

static const struct type *wrapping_type(const struct type *type) {
  if (type->kind != TYPE_INTEGER)
    return type;
  return type->size == long_type->size ? unsigned_long_type : unsigned_type;
}

static const struct term *combined(struct algebra *algebra, enum operator_kind kind,
                                   const struct term *left, const struct term *right) {
  const struct type *type = wrapping_type(left->type);
  return term_convert(algebra, left->type,
                      term_binary(algebra, kind, term_convert(algebra, type, left),
                                  term_convert(algebra, type, right)));
}

struct tainting {
  struct algebra *algebra;
  struct terms partial; /* the locals that may hold a part's total */
};

static bool is_tainted(const struct tainting *tainting, const struct term *term) {
  EACH (local, tainting->partial)
    if (term_mentions(tainting->algebra, term, *local))
      return true;
  return false;
}

static const struct term *wrapping(const struct tainting *tainting, const struct term *term) {
  if (!term || !term->operands[0] || !is_tainted(tainting, term))
    return term;
  const struct term *const operands[] = {wrapping(tainting, term->operands[0]),
                                         wrapping(tainting, term->operands[1]),
                                         wrapping(tainting, term->operands[2])};
  if (term->kind == TERM_BINARY && term->operator_kind <= OPERATOR_MULTIPLY &&
      term->type->kind == TYPE_INTEGER)
    return combined(tainting->algebra, term->operator_kind, operands[0], operands[1]);
  return term_with(tainting->algebra, term, operands);
}

static bool make_wrap(struct step *step, void *context) {
  struct tainting *tainting = context;
  if ((step->kind != STEP_SET && step->kind != STEP_STORE) || !is_tainted(tainting, step->value))
    return false;
  step->value = wrapping(tainting, step->value);
  if (step->local && !CONTAINS(tainting->partial, step->local->term))
    APPEND(tainting->algebra->arena, &tainting->partial, step->local->term);
  return false;
}

static void divide_total(const struct divider *divider, const struct carried *total) {
  struct algebra *algebra = divider->algebra;
  struct local *local = total->local;
  const int64_t identity = identity_of(total->operation);
  add_set(divider, &divider->parts->start, local,
          local->term->type->kind == TYPE_REAL
              ? term_real(algebra, local->term->type, identity ? 1 : -0.0)
              : term_long(algebra, identity));
  add_set(divider, &divider->parts->merge, local,
          combined(algebra, total->operation, local->term, keep(divider, local)));
}

/* ---- The least and the greatest ---- */

/* Each part starts from the loop's first value, which fmin and fmax may meet any number of times.
 */
static void divide_extreme(const struct divider *divider, const struct carried *extreme) {
  struct arena *arena = divider->algebra->arena;
  const char *name = format(arena, "%s%s", extreme->operation == OPERATOR_LESS ? "fmin" : "fmax",
                            extreme->local->term->type == double_type ? "" : "f");
  struct step call = {.kind = STEP_CALL,
                      .local = extreme->local,
                      .call = {.math = find_math_function(name), .name = name}};
  APPEND(arena, &call.call.arguments, extreme->local->term);
  APPEND(arena, &call.call.arguments, keep(divider, extreme->local));
  append_step(divider->code, &divider->parts->merge, call);
}

/* By its local, since a kernel has its own copy of the list. */
static bool follows(const struct carried *other, const struct carried *best) {
  return other->leader && other->leader->local == best->local;
}

/* A companion that is assigned only with the best. */
static const struct carried *find_witness(const struct loop *loop, const struct carried *best) {
  EACH (other, loop->carried)
    if (follows(other, best) && !other->is_exposed)
      return other;
  return NULL;
}

/* No part may have compared, so a NaN must not raise a flag here. */
static const struct term *compared_quietly(struct algebra *algebra, enum operator_kind kind,
                                           const struct term *left, const struct term *right) {
  const struct term *result = term_binary(algebra, kind, left, right);
  const struct term *const sides[] = {left, right};
  for (size_t side = 0; side < COUNT(sides) && left->type->kind == TYPE_REAL; side++)
    result = term_select(algebra, term_binary(algebra, OPERATOR_EQUAL, sides[side], sides[side]),
                         result, term_zero(algebra, int_type));
  return result;
}

/* Each part starts from the loop's first value, so it takes no value that the loop would have
 * refused at its start. Where a tie between reals matters, since -0 equals 0, it starts from the
 * far end instead, and so shows whether it met one. */
static const struct term *part_wins(const struct divider *divider, const struct carried *best,
                                    const struct term *partial) {
  struct algebra *algebra = divider->algebra;
  const struct term *own = best->local->term, *no = term_zero(algebra, int_type);
  const enum operator_kind kind = best->operation;
  const struct term *wins = compared_quietly(algebra, kind, partial, own);
  if (kind == OPERATOR_LESS || kind == OPERATOR_GREATER)
    return wins;
  const struct carried *witness = find_witness(divider->loop, best);
  if (witness)
    return term_select(algebra, term_truth(algebra, watch(divider, witness->local, false)), wins,
                       no);
  if (own->type->kind == TYPE_REAL)
    add_set(divider, &divider->parts->start, best->local,
            term_real(algebra, own->type, kind == OPERATOR_AT_LEAST ? -INFINITY : INFINITY));
  if (!best->is_negated)
    return wins;
  const struct term *flags = watch(divider, best->local, true);
  const struct term *met_nan =
      term_binary(algebra, OPERATOR_AT_LEAST, flags, term_integer(algebra, int_type, WAS_NAN));
  const struct term *loses = compared_quietly(algebra, opposite(kind), partial, own);
  return term_select(algebra, met_nan, met_nan,
                     term_select(algebra, loses, no, term_truth(algebra, flags)));
}

static void divide_best(const struct divider *divider, const struct carried *best) {
  const struct term *partial = keep(divider, best->local);
  struct steps *taking = add_if(divider, part_wins(divider, best, partial));
  add_set(divider, taking, best->local, partial);
  EACH (other, divider->loop->carried)
    if (follows(other, best))
      add_set(divider, taking, other->local, keep(divider, other->local));
}

/* ---- The loop ---- */

static void divide_carried(const struct divider *divider, const struct carried *carried) {
  struct parts *parts = divider->parts;
  struct local *local = carried->local;
  switch (carried->kind) {
  case CARRIES_STEPS:
    add_set(divider, &parts->resume, local,
            stepped_value(divider->algebra, local->term, carried->step, parts->first->term));
    add_set(divider, &parts->finish, local,
            stepped_value(divider->algebra, local->term, carried->step, divider->loop->trips));
    break;
  case CARRIES_LAST: {
    struct steps *taking = add_if(divider, watch(divider, local, false));
    add_set(divider, taking, local, keep(divider, local));
    break;
  }
  case CARRIES_TOTAL:
    (is_comparison(carried->operation) ? divide_extreme : divide_total)(divider, carried);
    break;
  case CARRIES_BEST:
    divide_best(divider, carried);
    break;
  default:
    break;
  }
}

static void make_totals_wrap(const struct divider *divider, const struct locals *counts) {
  struct arena *arena = divider->algebra->arena;
  struct tainting tainting = {.algebra = divider->algebra};
  EACH (carried, divider->loop->carried)
    if (carried->kind == CARRIES_TOTAL)
      APPEND(arena, &tainting.partial, carried->local->term);
  EACH (count, *counts)
    APPEND(arena, &tainting.partial, (*count)->term);
  any_step(divider->loop->step, make_wrap, &tainting);
}

struct parts divide_locals(struct code *code, const struct loop *loop,
                           const struct splitting *splitting) {
  struct parts parts = {.first = add_local(code, "first", long_type)};
  const struct divider divider = {code, &code->algebra, loop, &parts};
  const struct steps last_head = copy_steps(code, &loop->step->other, &(struct map){0});
  struct locals counts = {0};
  EACH (memory, splitting->privates)
    EACH (access, memory->accesses)
      if (memory->counted && (*access)->is_read)
        APPEND(code->algebra.arena, &counts, (*access)->step->local);
  make_totals_wrap(&divider, &counts);
  EACH (carried, loop->carried)
    divide_carried(&divider, carried);
  EACH (step, last_head)
    APPEND(code->algebra.arena, &parts.finish, *step);
  return parts;
}

void divide_loop(struct task_plan *plan, struct piece *piece) {
  piece->parts = divide_locals(plan->code, piece->loop, &piece->splitting);
  EACH (memory, piece->splitting.privates) {
    memory->given = add_given(
        plan->code, address_type,
        (struct given){.kind = GIVEN_PRIVATE, .name = memory->name, .bytes = memory->bytes});
    move_accesses(plan, memory->accesses, memory->given);
  }
}

bool has_part_state(const struct piece *piece) {
  return piece->parts.kept.count;
}

bool needs_merge(const struct piece *piece) {
  bool has_slot = false;
  EACH (output, piece->outputs)
    has_slot |= output->slot != NULL;
  return piece->is_split && (has_slot || piece->splitting.privates.count);
}
