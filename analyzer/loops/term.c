/* Integer arithmetic is folded. Real arithmetic is not, nor left to the guard: it depends on the
 * rounding mode, and raises flags. */
#include "analyzer/loops/term.h"

static bool is_real(const struct term *term) {
  return term && term->type->kind == TYPE_REAL;
}

static void inherit(struct term *term) {
  term->size = 1;
  for (size_t index = 0; index < COUNT(term->operands) && term->operands[index]; index++) {
    const struct term *part = term->operands[index];
    term->size += part->size;
    term->traits |= part->traits;
    term->depth = part->depth > term->depth ? part->depth : term->depth;
  }
  const bool computes_real = term->operands[0] && term->kind != TERM_SELECT &&
                             (is_real(term) || is_real(term->operands[0]));
  const bool reads_placement = term->traits & TRAIT_STORAGE && term->type != address_type;
  if (computes_real || reads_placement || term->size >= TERM_SIZE_LIMIT)
    term->traits |= TRAIT_VARIES;
  if (computes_real)
    term->traits |= TRAIT_DATA | (term->depth ? 0 : TRAIT_LATE);
  term->size = term->size < TERM_SIZE_LIMIT ? term->size : TERM_SIZE_LIMIT;
}

const struct term *term_like(struct algebra *algebra, struct term pattern) {
  pattern.type = plain_type(pattern.type);
  const int64_t key[] = {pattern.kind,
                         pattern.operator_kind,
                         pattern.integer,
                         pattern.is_pinned,
                         (intptr_t)pattern.type,
                         (intptr_t)pattern.operands[0],
                         (intptr_t)pattern.operands[1],
                         (intptr_t)pattern.operands[2]};
  void **slot = map_slot(algebra->arena, &algebra->terms, key, sizeof key);
  if (!*slot) {
    pattern.id = ++algebra->count;
    inherit(&pattern);
    *slot = arena_copy(algebra->arena, &pattern, sizeof pattern);
  }
  return *slot;
}

const struct term *term_integer(struct algebra *algebra, const struct type *type, int64_t value) {
  return term_like(algebra, (struct term){.kind = TERM_INTEGER,
                                          .type = type,
                                          .integer = converted_integer(value, plain_type(type))});
}

const struct term *term_long(struct algebra *algebra, int64_t value) {
  return term_integer(algebra, long_type, value);
}

const struct term *term_real(struct algebra *algebra, const struct type *type, double value) {
  return term_like(algebra, (struct term){.kind = TERM_REAL, .type = type, .real = value});
}

const struct term *term_zero(struct algebra *algebra, const struct type *type) {
  return type->kind == TYPE_REAL ? term_real(algebra, type, 0) : term_integer(algebra, type, 0);
}

/* ---- Questions ---- */

bool is_known(const struct term *term) {
  return !(term->traits & TRAIT_VARIES);
}

bool is_number(const struct term *term, int64_t value) {
  return term->kind == TERM_INTEGER && term->integer == value;
}

bool is_binary(const struct term *term, enum operator_kind kind) {
  return term->kind == TERM_BINARY && term->operator_kind == kind;
}

bool compares(const struct term *term) {
  return term->kind == TERM_BINARY && is_comparison(term->operator_kind);
}

bool may_raise(const struct term *term) {
  const struct term *first = term->operands[0];
  if (term->kind == TERM_CONVERT && term->type == double_type &&
      first->type->size < double_type->size)
    return is_real(first);
  return (term->kind == TERM_BINARY || term->kind == TERM_CONVERT) &&
         (is_real(term) || is_real(first));
}

bool may_trap(const struct term *term) {
  return term->kind == TERM_BINARY && !is_real(term) &&
         (is_division(term->operator_kind) || is_shift(term->operator_kind)) &&
         (term->operands[1]->kind != TERM_INTEGER || term->operands[1]->integer <= 0);
}

bool holds_all(const struct type *wide, const struct type *narrow) {
  if (wide->kind != narrow->kind || wide->is_bool)
    return wide == narrow;
  if (wide->is_signed == narrow->is_signed || narrow->is_bool)
    return wide->size >= narrow->size;
  return wide->is_signed && wide->size > narrow->size;
}

const struct term *without_widening(const struct term *term) {
  while (term->kind == TERM_CONVERT && holds_all(term->type, term->operands[0]->type))
    term = term->operands[0];
  return term;
}

bool may_wrap(const struct algebra *algebra, const struct type *type) {
  return type->kind == TYPE_INTEGER && type->size < long_type->size &&
         (!type->is_signed || algebra->wraps_signed || type->size < int_type->size);
}

static void visit_leaves(unsigned mark, const struct term *term,
                         void (*visit)(const struct term *, void *), void *context) {
  if (term->visit == mark)
    return;
  ((struct term *)term)->visit = mark;
  if (!term->operands[0] || term->kind == TERM_UNKNOWN)
    visit(term, context);
  for (size_t index = 0; index < COUNT(term->operands) && term->operands[index]; index++)
    visit_leaves(mark, term->operands[index], visit, context);
}

void each_leaf(struct algebra *algebra, const struct term *term,
               void (*visit)(const struct term *leaf, void *context), void *context) {
  visit_leaves(++algebra->visit, term, visit, context);
}

/* A term is younger than its parts. */
static bool reaches_leaf(unsigned mark, const struct term *term, const struct term *leaf) {
  if (!term || term->id <= leaf->id || term->visit == mark)
    return term == leaf;
  ((struct term *)term)->visit = mark;
  return reaches_leaf(mark, term->operands[0], leaf) ||
         reaches_leaf(mark, term->operands[1], leaf) || reaches_leaf(mark, term->operands[2], leaf);
}

bool term_mentions(struct algebra *algebra, const struct term *term, const struct term *leaf) {
  return reaches_leaf(++algebra->visit, term, leaf);
}

/* ---- Operations ---- */

static bool is_truth_value(const struct term *term) {
  if (term->kind == TERM_SELECT && term->size < TERM_SIZE_LIMIT)
    return is_truth_value(term->operands[1]) && is_truth_value(term->operands[2]);
  return compares(term) || (term->type == int_type && (is_number(term, 0) || is_number(term, 1)));
}

const struct term *term_truth(struct algebra *algebra, const struct term *value) {
  value = without_widening(value);
  if (value->kind == TERM_CONVERT && is_truth_value(value->operands[0]))
    return value->operands[0];
  if (value->type->size < int_type->size)
    value = term_convert(algebra, int_type, value);
  return is_truth_value(value)
             ? value
             : term_binary(algebra, OPERATOR_UNEQUAL, value, term_zero(algebra, value->type));
}

const struct term *term_not(struct algebra *algebra, const struct term *value) {
  value = term_truth(algebra, value);
  if (compares(value) && !is_real(value->operands[0]))
    return term_binary(algebra, opposite(value->operator_kind), value->operands[0],
                       value->operands[1]);
  return term_select(algebra, value, term_zero(algebra, int_type),
                     term_integer(algebra, int_type, 1));
}

const struct term *term_convert(struct algebra *algebra, const struct type *type,
                                const struct term *value) {
  type = plain_type(type);
  if (type == value->type)
    return value;
  if (type->is_bool)
    value = term_truth(algebra, value);
  if (value->kind == TERM_INTEGER && type->kind != TYPE_REAL)
    return term_integer(algebra, type, value->integer);
  if (value->kind == TERM_INTEGER && is_exact_real(value->integer, value->type))
    return term_real(algebra, type, (double)value->integer);
  if (value->kind == TERM_REAL && type->kind == TYPE_REAL && (float)value->real == value->real)
    return term_real(algebra, type, value->real);
  if (type->kind == TYPE_INTEGER && !is_real(value) && !type->is_bool &&
      without_widening(value) != value)
    return term_convert(algebra, type, without_widening(value));
  return term_like(algebra, (struct term){.kind = TERM_CONVERT, .type = type, .operands = {value}});
}

/* NULL if no rule applies. */
static const struct term *fold(struct algebra *algebra, enum operator_kind kind,
                               const struct type *type, const struct term *left,
                               const struct term *right) {
  if (left->kind == TERM_INTEGER && right->kind == TERM_INTEGER &&
      (!is_division(kind) || right->integer > 0))
    return term_integer(
        algebra, type, folded_integers(kind, left->integer, right->integer, left->type->is_signed));
  if (right->kind == TERM_INTEGER && is_right_identity(kind, right->integer))
    return left;
  if (left->kind == TERM_INTEGER && is_left_identity(kind, left->integer) && right->type == type)
    return right;
  if (kind == OPERATOR_MULTIPLY && (is_number(left, 0) || is_number(right, 0)))
    return term_zero(algebra, type);
  if (is_number(right, 0) && is_truth_value(left) && is_equality(kind))
    return kind == OPERATOR_UNEQUAL ? left : term_not(algebra, left);
  return NULL;
}

const struct term *term_binary(struct algebra *algebra, enum operator_kind kind,
                               const struct term *left, const struct term *right) {
  const struct type *type = is_comparison(kind) ? int_type : left->type;
  const struct term *folded = is_real(left) ? NULL : fold(algebra, kind, type, left, right);
  return folded ? folded
                : term_like(algebra, (struct term){.kind = TERM_BINARY,
                                                   .type = type,
                                                   .operator_kind = kind,
                                                   .operands = {left, right}});
}

const struct term *term_wide(struct algebra *algebra, enum operator_kind kind,
                             const struct term *left, const struct term *right) {
  return term_binary(algebra, kind, term_convert(algebra, long_type, left),
                     term_convert(algebra, long_type, right));
}

const struct term *term_offset(struct algebra *algebra, const struct term *address, int64_t bytes) {
  return term_binary(algebra, OPERATOR_ADD, address, term_long(algebra, bytes));
}

static bool is_negation(const struct term *term) {
  return term->kind == TERM_SELECT && is_number(term->operands[1], 0) &&
         is_number(term->operands[2], 1);
}

const struct term *term_select(struct algebra *algebra, const struct term *condition,
                               const struct term *if_true, const struct term *if_false) {
  if (condition->kind == TERM_INTEGER || if_true == if_false)
    return is_number(condition, 0) ? if_false : if_true;
  if (is_negation(condition))
    return term_select(algebra, condition->operands[0], if_false, if_true);
  if (if_true->type == int_type && is_number(if_true, 1) && is_number(if_false, 0))
    return condition;
  return term_like(algebra, (struct term){.kind = TERM_SELECT,
                                          .type = if_true->type,
                                          .operands = {condition, if_true, if_false}});
}

const struct term *term_with(struct algebra *algebra, const struct term *term,
                             const struct term *const operands[3]) {
  if (term->kind == TERM_CONVERT)
    return term_convert(algebra, term->type, operands[0]);
  if (term->kind == TERM_BINARY)
    return term_binary(algebra, term->operator_kind, operands[0], operands[1]);
  if (term->kind == TERM_SELECT)
    return term_select(algebra, operands[0], operands[1], operands[2]);
  if (term->kind == TERM_NEGATE && operands[0]->kind == TERM_REAL)
    return term_real(algebra, term->type, -operands[0]->real);
  return term_like(algebra, (struct term){.kind = term->kind,
                                          .type = term->type,
                                          .integer = term->integer,
                                          .operands = {operands[0], operands[1], operands[2]}});
}
