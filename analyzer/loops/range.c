#include "analyzer/loops/range.h"

#include "analyzer/loops/trace.h"

#include <math.h>

enum {
  TYPICAL_VALUE = 256,
  CHOICE_LIMIT = 5,     /* nested selections whose conditions are followed */
  EXACT_REAL = 1 << 24, /* every whole number up to this is a float */
};

/* No loop comes round more often in a lifetime. */
static const int64_t TRIP_LIMIT = INT64_C(1) << 50;

// NOLINTBEGIN(clang-analyzer-core.*): a term's kind says which operands and operators it has

/* ---- Ranges ---- */

static const struct range *shared_range(struct algebra *algebra, struct range range) {
  const bool is_fixed = range.kind == RANGE_FIXED;
  const int64_t key[] = {is_fixed ? range.sure.low : 0, is_fixed ? range.sure.high : 0,
                         (intptr_t)range.term, (intptr_t)range.operands[0],
                         (intptr_t)range.operands[1]};
  const char *name = range.operation.name ? range.operation.name : "";
  struct map **family = (struct map **)map_name_slot(algebra->arena, &algebra->ranges, name);
  *family = *family ? *family : NEW(algebra->arena, struct map, 0);
  void **slot = map_slot(algebra->arena, *family, key, sizeof key);
  if (!*slot)
    *slot = arena_copy(algebra->arena, &range, sizeof range);
  return *slot;
}

const struct range *range_between(struct algebra *algebra, int64_t low, int64_t high) {
  const struct weft_range bounds = low > high ? WEFT_NONE : (struct weft_range){low, high};
  return shared_range(algebra,
                      (struct range){.kind = RANGE_FIXED, .sure = bounds, .typical = bounds});
}

static const struct range *everything(struct algebra *algebra) {
  return range_between(algebra, INT64_MIN, INT64_MAX);
}

static bool is_identity(struct range_operation operation, const struct range *a,
                        const struct range *b) {
  if (equal(operation.name, "weft_range_join"))
    return a == b || weft_is_empty(b->sure);
  if (b->kind != RANGE_FIXED)
    return false;
  if (equal(operation.name, "weft_range_add"))
    return !b->sure.low && !b->sure.high;
  return (equal(operation.name, "weft_range_meet") || equal(operation.name, "weft_range_wrap")) &&
         weft_lies_in(a->sure, b->sure) && b->sure.high > INT32_MAX;
}

const struct range *range_apply(struct algebra *algebra, struct range_operation operation,
                                const struct range *a, const struct range *b) {
  const struct weft_range sure = operation.apply(a->sure, b->sure);
  if (a->kind == RANGE_FIXED && b->kind == RANGE_FIXED)
    return range_between(algebra, sure.low, sure.high);
  if (is_identity(operation, a, b))
    return a;
  return shared_range(algebra, (struct range){.kind = RANGE_COMPUTED,
                                              .operation = operation,
                                              .operands = {a, b},
                                              .sure = sure,
                                              .typical = operation.apply(a->typical, b->typical)});
}

const struct range *range_spanning(struct algebra *algebra, const struct range *low,
                                   const struct range *high) {
  return RANGE(algebra, at_most, RANGE(algebra, at_least, everything(algebra), low), high);
}

const struct range *range_of_type(struct algebra *algebra, const struct type *type) {
  if (type->kind != TYPE_INTEGER || type->size == long_type->size)
    return everything(algebra);
  const int64_t count = type->is_bool ? 2 : INT64_C(1) << 8 * type->size;
  return type->is_signed ? range_between(algebra, -count / 2, count / 2 - 1)
                         : range_between(algebra, 0, count - 1);
}

bool add_assumption(struct algebra *algebra, struct assumptions *assumptions,
                    struct assumption assumption, bool needs_typical) {
  const struct range *inner = assumption.inner, *outer = assumption.outer;
  if (inner == outer || (outer->kind == RANGE_FIXED && weft_lies_in(inner->sure, outer->sure)))
    return true;
  const bool is_decided = inner->kind == RANGE_FIXED && outer->kind == RANGE_FIXED;
  if (is_decided || (needs_typical && !weft_lies_in(inner->typical, outer->typical)))
    return false;
  APPEND_ONCE(algebra->arena, assumptions, assumption);
  return true;
}

/* ---- Terms that may wrap ---- */

static bool wraps(const struct algebra *algebra, const struct term *term) {
  const struct type *type = term->type;
  if (type->kind != TYPE_INTEGER || type->size == long_type->size || type->is_bool)
    return false;
  if (term->kind == TERM_CONVERT)
    return term->operands[0]->type->kind == TYPE_INTEGER &&
           !holds_all(type, term->operands[0]->type);
  if (is_binary(term, OPERATOR_SHIFT_LEFT))
    return term->operands[1]->kind == TERM_INTEGER;
  if (term->kind == TERM_BINARY)
    return term->operator_kind <= OPERATOR_MULTIPLY && may_wrap(algebra, type);
  return term->kind == TERM_INDUCTION && term->integer;
}

static bool is_bounded(const struct term *term, const struct facts *facts) {
  for (; facts; facts = facts->earlier)
    EACH (bound, facts->bounds)
      if (bound->subject == term)
        return true;
  return false;
}

/* Parts at least as wide as the whole may wrap as they like: the result is the same. */
static const struct term *unwrapped_part(struct algebra *algebra, const struct term *part,
                                         const struct type *whole, const struct facts *facts) {
  const int spare = 64 - 8 * (int)whole->size;
  if (part->kind == TERM_INTEGER)
    return term_long(algebra, (int64_t)((uint64_t)part->integer << spare) >> spare);
  const struct term *exact = part->type->size >= whole->size && !is_bounded(part, facts)
                                 ? unwrapped(algebra, part, facts)
                                 : NULL;
  return exact ? exact : term_convert(algebra, long_type, part);
}

const struct term *unwrapped(struct algebra *algebra, const struct term *term,
                             const struct facts *facts) {
  if (!wraps(algebra, term) || term->size >= TERM_SIZE_LIMIT)
    return NULL;
  const struct term *left = unwrapped_part(algebra, term->operands[0], term->type, facts);
  if (term->kind != TERM_BINARY)
    return left;
  if (term->operator_kind == OPERATOR_SHIFT_LEFT)
    return term_binary(algebra, OPERATOR_MULTIPLY, left,
                       term_long(algebra, INT64_C(1) << (term->operands[1]->integer & 31)));
  return term_binary(algebra, term->operator_kind, left,
                     unwrapped_part(algebra, term->operands[1], term->type, facts));
}

/* ---- Terms ---- */

static const struct range *as_real(struct algebra *algebra, const struct range *range) {
  return RANGE(algebra, if_in, range, range_between(algebra, -EXACT_REAL, EXACT_REAL));
}

/* A signed value that overflows has no meaning, so it is taken not to. */
static const struct range *in_type(struct algebra *algebra, const struct range *range,
                                   const struct type *type) {
  const struct range *all = range_of_type(algebra, type);
  return may_wrap(algebra, type) ? RANGE(algebra, wrap, range, all)
                                 : RANGE(algebra, meet, range, all);
}

static const struct range *range_of_binary(struct algebra *algebra, const struct term *term,
                                           const struct facts *facts) {
  const struct range_operation operations[] = {[OPERATOR_ADD] = RANGE_OPERATION(add),
                                               [OPERATOR_SUBTRACT] = RANGE_OPERATION(subtract),
                                               [OPERATOR_MULTIPLY] = RANGE_OPERATION(multiply),
                                               [OPERATOR_DIVIDE] = RANGE_OPERATION(divide),
                                               [OPERATOR_REMAINDER] = RANGE_OPERATION(remainder),
                                               [OPERATOR_SHIFT_LEFT] = RANGE_OPERATION(shift_left),
                                               [OPERATOR_SHIFT_RIGHT] =
                                                   RANGE_OPERATION(shift_right),
                                               [OPERATOR_AND] = RANGE_OPERATION(and),
                                               [OPERATOR_OR] = RANGE_OPERATION(bits),
                                               [OPERATOR_XOR] = RANGE_OPERATION(bits)};
  const enum operator_kind kind = term->operator_kind;
  const bool is_real = term->type->kind == TYPE_REAL;
  if (compares(term) || (is_real && kind == OPERATOR_DIVIDE))
    return is_real ? everything(algebra) : range_between(algebra, 0, 1);
  const struct range *a = range_of(algebra, term->operands[0], facts);
  const struct range *b = range_of(algebra, term->operands[1], facts);
  if (is_real)
    return as_real(
        algebra, range_apply(algebra, operations[kind], as_real(algebra, a), as_real(algebra, b)));
  if (term->type == unsigned_long_type && kind == OPERATOR_REMAINDER)
    a = RANGE(algebra, wrap, a, range_between(algebra, 0, INT64_MAX));
  const struct range *result = range_apply(algebra, operations[kind], a, b);
  if (term->type == unsigned_long_type && (kind == OPERATOR_DIVIDE || kind == OPERATOR_SHIFT_RIGHT))
    return RANGE(algebra, if_natural, result, a);
  return kind == OPERATOR_SHIFT_LEFT
             ? RANGE(algebra, wrap, result, range_of_type(algebra, term->type))
             : in_type(algebra, result, term->type);
}

static const struct range *range_of_selection(struct algebra *algebra, const struct term *term,
                                              const struct facts *facts) {
  const struct range *arms[2];
  for (size_t arm = 0; arm < 2; arm++) {
    struct facts *taken = facts && facts->choice_count >= CHOICE_LIMIT
                              ? NULL
                              : (struct facts *)add_fact(algebra, facts, term->operands[0], !arm);
    if (taken)
      taken->choice_count++;
    arms[arm] =
        range_of(algebra, term->operands[1 + arm], taken && taken->bounds.count ? taken : facts);
  }
  return RANGE(algebra, join, arms[0], arms[1]);
}

static const struct range *range_of_conversion(struct algebra *algebra, const struct term *term,
                                               const struct range *range) {
  const struct type *from = term->operands[0]->type, *to = term->type;
  if (to->kind == TYPE_REAL ? !holds_all(to, from)
                            : from->kind == TYPE_REAL && to == unsigned_long_type)
    return as_real(algebra, range);
  return from == address_type || term->size >= TERM_SIZE_LIMIT
             ? RANGE(algebra, wrap, range, range_of_type(algebra, to))
             : in_type(algebra, range, to);
}

static const struct range *range_of_counter(struct algebra *algebra, const struct loop *loop) {
  if (!loop->trips)
    return range_between(algebra, 0, TRIP_LIMIT);
  return RANGE(algebra, less, range_between(algebra, 0, INT64_MAX),
               range_of(algebra, loop->trips, loop->facts));
}

static const struct range *range_of_given(struct algebra *algebra, const struct term *term) {
  const struct weft_range sure = range_of_type(algebra, term->type)->sure;
  const int64_t typical = term->type == address_type ? (int64_t)term->id << 32 : TYPICAL_VALUE;
  return shared_range(algebra,
                      (struct range){.kind = RANGE_OF_KNOWN_TERM,
                                     .term = term,
                                     .sure = sure,
                                     .typical = weft_only(weft_least(typical, sure.high))});
}

static const struct range *range_of_parts(struct algebra *algebra, const struct term *term,
                                          const struct facts *facts) {
  const struct term *first = term->operands[0], *exact = unwrapped(algebra, term, facts);
  if (exact)
    return RANGE(algebra, wrap, range_of(algebra, exact, facts),
                 range_of_type(algebra, term->type));
  switch (term->kind) {
  case TERM_INTEGER:
    return range_between(algebra, term->integer, term->integer);
  case TERM_REAL:
    return fabs(term->real) <= EXACT_REAL
               ? range_between(algebra, (int64_t)floor(term->real), (int64_t)ceil(term->real))
               : everything(algebra);
  case TERM_GIVEN:
    return term->type->kind == TYPE_REAL ? everything(algebra) : range_of_given(algebra, term);
  case TERM_BINARY:
    return range_of_binary(algebra, term, facts);
  case TERM_SELECT:
    return range_of_selection(algebra, term, facts);
  case TERM_COUNTER:
    return range_of_counter(algebra, term->loop);
  case TERM_EXTREME:
    return range_of(algebra, term->operands[2], facts);
  case TERM_UNKNOWN:
    return first ? range_spanning(algebra, range_of(algebra, first, facts),
                                  range_of(algebra, term->operands[1], facts))
                 : range_of_type(algebra, term->type);
  case TERM_CONVERT:
  case TERM_INDUCTION:
  case TERM_WITHIN:
  case TERM_DECLARED:
    return range_of_conversion(algebra, term, range_of(algebra, first, facts));
  default:
    return everything(algebra);
  }
}

/* The guard computes a known term outright, which is exact. */
static const struct range *unrefined_range(struct algebra *algebra, const struct term *term,
                                           const struct facts *facts) {
  if (term->traits & TRAIT_STORAGE)
    return range_of_type(algebra, term->type);
  if (!is_known(term) || !term->operands[0] || term->type->kind == TYPE_REAL)
    return range_of_parts(algebra, term, facts);
  const struct range *parts = range_of_parts(algebra, term, NULL);
  return shared_range(algebra, (struct range){.kind = RANGE_OF_KNOWN_TERM,
                                              .term = term,
                                              .sure = parts->sure,
                                              .typical = parts->typical});
}

static const struct range *narrowed(struct algebra *algebra, const struct range *range,
                                    struct known_bound bound, const struct range *limit) {
  limit = bound.shift ? RANGE(algebra, add, limit, bound.shift) : limit;
  const struct range_operation operations[] = {[OPERATOR_EQUAL] = RANGE_OPERATION(meet),
                                               [OPERATOR_UNEQUAL] = RANGE_OPERATION(unequal),
                                               [OPERATOR_LESS] = RANGE_OPERATION(less),
                                               [OPERATOR_AT_LEAST] = RANGE_OPERATION(at_least),
                                               [OPERATOR_GREATER] = RANGE_OPERATION(greater),
                                               [OPERATOR_AT_MOST] = RANGE_OPERATION(at_most)};
  const bool is_below = bound.comparison == OPERATOR_LESS || bound.comparison == OPERATOR_AT_MOST;
  if (bound.subject->type->kind == TYPE_REAL)
    return range_apply(algebra, operations[is_below ? OPERATOR_AT_MOST : OPERATOR_AT_LEAST], range,
                       as_real(algebra, limit));
  const struct range *kept = range_apply(algebra, operations[bound.comparison], range, limit);
  if (!bound.is_unsigned || is_equality(bound.comparison))
    return kept;
  if (is_below)
    kept = RANGE(algebra, meet, kept, range_between(algebra, 0, INT64_MAX));
  return RANGE(algebra, meet, range, RANGE(algebra, if_natural, kept, is_below ? limit : range));
}

const struct range *range_of(struct algebra *algebra, const struct term *term,
                             const struct facts *facts) {
  facts = is_known(term) ? NULL : facts;
  const void *const key[] = {term, facts};
  void **slot = map_slot(algebra->arena, &algebra->known_ranges, key, sizeof key);
  if (*slot)
    return *slot;
  const struct range *range = unrefined_range(algebra, term, facts);
  for (const struct facts *each = facts; each; each = each->earlier)
    EACH (bound, each->bounds)
      if (bound->subject == term)
        range = narrowed(algebra, range, *bound, range_of(algebra, bound->limit, each->earlier));
  *slot = (void *)range;
  return range;
}
// NOLINTEND(clang-analyzer-core.*)
