/* What a condition says about the terms in it. */
#include "analyzer/loops/range.h"

bool is_never_nan(const struct term *term) {
  if (term->type->kind != TYPE_REAL)
    return true;
  if (term->kind == TERM_REAL)
    return __builtin_isfinite(term->real);
  if (is_binary(term, OPERATOR_ADD) || is_binary(term, OPERATOR_SUBTRACT))
    return term->operands[1]->kind == TERM_REAL && is_never_nan(term->operands[1]) &&
           is_never_nan(term->operands[0]);
  return term->kind == TERM_CONVERT && is_never_nan(term->operands[0]);
}

static void add_bound(struct algebra *algebra, struct facts *facts, struct known_bound bound);

/* The guard computes a known term outright, and would let LONG_MAX + 1 wrap. */
static bool may_wrap_in_guard(struct algebra *algebra, const struct term *limit,
                              const struct range *shift) {
  return is_known(limit) &&
         weft_lies_in(WEFT_ALL, weft_range_add(range_of(algebra, limit, NULL)->sure, shift->sure));
}

/* From a + b < c, that a < c - b. */
static void bound_addend(struct algebra *algebra, struct facts *facts, struct known_bound bound) {
  const struct term *sum = bound.subject, *left = sum->operands[0], *right = sum->operands[1];
  const bool adds = sum->operator_kind == OPERATOR_ADD;
  if (!is_known(right) && !(adds && is_known(left)))
    return;
  bound.subject = is_known(right) ? left : right;
  const struct term *addend = is_known(right) ? right : left;
  const struct range *shift = range_of(algebra, addend, NULL);
  if (adds)
    shift = RANGE(algebra, subtract, range_between(algebra, 0, 0), shift);
  if (!may_wrap_in_guard(algebra, bound.limit, shift))
    bound.limit = term_wide(algebra, adds ? OPERATOR_SUBTRACT : OPERATOR_ADD, bound.limit, addend);
  else
    bound.shift = bound.shift ? RANGE(algebra, add, bound.shift, shift) : shift;
  add_bound(algebra, facts, bound);
}

static void add_bound(struct algebra *algebra, struct facts *facts, struct known_bound bound) {
  const struct term *subject = bound.subject, *inner = subject->operands[0];
  if (subject->kind == TERM_INTEGER || subject->kind == TERM_REAL)
    return;
  APPEND(algebra->arena, &facts->bounds, bound);
  const struct type *type = subject->type;
  if ((subject->kind == TERM_CONVERT && holds_all(type, inner->type)) ||
      (subject->kind == TERM_INDUCTION && !subject->integer)) {
    bound.subject = inner;
    add_bound(algebra, facts, bound);
  } else if (subject->kind == TERM_CONVERT && type->kind == TYPE_INTEGER && !type->is_signed &&
             inner->type->kind == TYPE_INTEGER && type->size >= inner->type->size &&
             type->size >= int_type->size && type->size == bound.limit->type->size) {
    add_bound(algebra, facts,
              (struct known_bound){
                  inner, term_convert(algebra, integer_type(type->size, true), bound.limit),
                  bound.comparison, true, NULL});
  } else if ((is_binary(subject, OPERATOR_ADD) || is_binary(subject, OPERATOR_SUBTRACT)) &&
             type->kind == TYPE_INTEGER && type->is_signed && !algebra->wraps_signed &&
             !bound.is_unsigned) {
    bound_addend(algebra, facts, bound);
  }
}

static void add_comparison(struct algebra *algebra, struct facts *facts,
                           const struct term *comparison, bool holds) {
  const enum operator_kind kind =
      holds ? comparison->operator_kind : opposite(comparison->operator_kind);
  const struct type *type = comparison->operands[0]->type;
  for (size_t side = 0; side < 2 && type != address_type; side++) {
    const struct term *limit = comparison->operands[!side];
    if (type->kind != TYPE_REAL || (!is_equality(kind) && (holds || is_never_nan(limit))))
      add_bound(algebra, facts,
                (struct known_bound){comparison->operands[side], limit,
                                     side ? mirrored(kind) : kind, type == unsigned_long_type,
                                     NULL});
  }
}

/* && and || are selections with a constant arm. If that arm is ruled out, the other was taken. */
static void add_condition(struct algebra *algebra, struct facts *facts,
                          const struct term *condition, bool holds) {
  if (compares(condition))
    add_comparison(algebra, facts, condition, holds);
  if (condition->kind != TERM_SELECT || condition->size >= TERM_SIZE_LIMIT)
    return;
  for (size_t arm = 1; arm <= 2; arm++)
    if (is_number(condition->operands[arm], !holds)) {
      add_condition(algebra, facts, condition->operands[0], arm == 2);
      add_condition(algebra, facts, condition->operands[3 - arm], holds);
    }
}

const struct facts *add_fact(struct algebra *algebra, const struct facts *facts,
                             const struct term *condition, bool holds) {
  struct facts *added = NEW(algebra->arena, struct facts, .earlier = facts, .condition = condition,
                            .holds = holds, .choice_count = facts ? facts->choice_count : 0);
  add_condition(algebra, added, condition, holds);
  return added;
}
