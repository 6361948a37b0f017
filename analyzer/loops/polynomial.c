#include "analyzer/loops/polynomial.h"

#include <string.h>

enum { PRODUCT_LIMIT = 64 };

void add_monomial(struct arena *arena, struct polynomial *sum, struct monomial monomial) {
  EACH (like, *sum)
    if (like->atom == monomial.atom &&
        !memcmp(like->factors, monomial.factors, sizeof like->factors)) {
      like->coefficient = (int64_t)((uint64_t)like->coefficient + (uint64_t)monomial.coefficient);
      if (!like->coefficient)
        *like = sum->items[--sum->count];
      return;
    }
  if (monomial.coefficient)
    APPEND(arena, sum, monomial);
}

static struct polynomial single(struct arena *arena, struct monomial monomial) {
  struct polynomial polynomial = {0};
  add_monomial(arena, &polynomial, monomial);
  return polynomial;
}

static struct polynomial constant(struct arena *arena, int64_t value) {
  return single(arena, (struct monomial){.coefficient = value});
}

static struct polynomial whole_term(struct arena *arena, const struct term *term) {
  return single(arena, is_known(term) ? (struct monomial){.coefficient = 1, .factors = {term}}
                                      : (struct monomial){.coefficient = 1, .atom = term});
}

static bool multiply_monomials(struct monomial *product, const struct monomial *other) {
  if (product->atom && other->atom)
    return false;
  product->atom = product->atom ? product->atom : other->atom;
  product->coefficient = (int64_t)((uint64_t)product->coefficient * (uint64_t)other->coefficient);
  for (size_t index = 0; index < FACTOR_LIMIT && other->factors[index]; index++) {
    const struct term *factor = other->factors[index];
    if (product->factors[FACTOR_LIMIT - 1])
      return false;
    size_t place = FACTOR_LIMIT - 1;
    for (; place && (!product->factors[place - 1] || product->factors[place - 1]->id < factor->id);
         place--)
      product->factors[place] = product->factors[place - 1];
    product->factors[place] = factor;
  }
  return true;
}

static bool add_product(struct arena *arena, struct polynomial *sum, struct polynomial left,
                        struct polynomial right) {
  EACH (first, left)
    EACH (second, right) {
      struct monomial product = *first;
      if (left.count * right.count > PRODUCT_LIMIT || !multiply_monomials(&product, second))
        return false;
      add_monomial(arena, sum, product);
    }
  return true;
}

/* Such as y / 2, where y goes in twos. */
static struct polynomial expand_quotient(const struct expansion *expansion, const struct term *term,
                                         int64_t divisor) {
  struct polynomial dividend = expand(expansion, term->operands[0]);
  EACH (monomial, dividend) {
    if (monomial->coefficient % divisor || monomial->factors[0] ||
        (monomial->atom && monomial->atom->kind != TERM_COUNTER))
      return whole_term(expansion->algebra->arena, term);
    monomial->coefficient /= divisor;
  }
  return dividend;
}

static struct polynomial expand_binary(const struct expansion *expansion, const struct term *term) {
  struct arena *arena = expansion->algebra->arena;
  const enum operator_kind kind = term->operator_kind;
  const struct term *right = term->operands[1];
  const bool shifts = kind == OPERATOR_SHIFT_LEFT && right->kind == TERM_INTEGER;
  if ((kind == OPERATOR_DIVIDE || kind == OPERATOR_SHIFT_RIGHT) && right->kind == TERM_INTEGER &&
      right->integer > 0 && term->type->size == int_type->size && !is_known(term))
    return expand_quotient(expansion, term,
                           kind == OPERATOR_DIVIDE ? right->integer
                                                   : INT64_C(1) << (right->integer & 31));
  if (kind > OPERATOR_MULTIPLY && !shifts)
    return whole_term(arena, term);
  struct polynomial left = expand(expansion, term->operands[0]), sum = {0};
  const struct polynomial other =
      shifts ? constant(arena, (int64_t)(UINT64_C(1) << (right->integer & 63)))
             : expand(expansion, right);
  if (shifts || kind == OPERATOR_MULTIPLY)
    return add_product(arena, &sum, left, other) ? sum : whole_term(arena, term);
  EACH (each, other) {
    struct monomial monomial = *each;
    if (kind == OPERATOR_SUBTRACT)
      monomial.coefficient = (int64_t)-(uint64_t)monomial.coefficient;
    add_monomial(arena, &left, monomial);
  }
  return left;
}

static bool stays_whole(const struct expansion *expansion, const struct term *term) {
  const struct leader *lead = expansion->lead;
  if (term->size >= TERM_SIZE_LIMIT)
    return true;
  return lead && term->kind == TERM_INDUCTION && term->depth > lead->counter->depth &&
         (term == lead->variable || !term_mentions(expansion->algebra, term, lead->counter));
}

/* Whether it has its operand's value, as addresses count: modulo 2^64. */
static bool passes_through(const struct term *term) {
  if (term->kind == TERM_CONVERT)
    return term->operands[0]->type->kind != TYPE_REAL &&
           (term->type->size == long_type->size || holds_all(term->type, term->operands[0]->type));
  return term->kind == TERM_WITHIN || term->kind == TERM_DECLARED || term->kind == TERM_INDUCTION;
}

struct polynomial expand(const struct expansion *expansion, const struct term *term) {
  struct algebra *algebra = expansion->algebra;
  if (term->kind == TERM_INTEGER)
    return constant(algebra->arena, term->integer);
  if (stays_whole(expansion, term))
    return whole_term(algebra->arena, term);
  const struct term *exact = unwrapped(algebra, term, expansion->facts);
  if (exact) {
    const struct assumption fits = {range_of(algebra, exact, expansion->facts),
                                    range_of_type(algebra, term->type), "an index wraps around"};
    return add_assumption(algebra, expansion->assumptions, fits, true)
               ? expand(expansion, exact)
               : whole_term(algebra->arena, term);
  }
  if (passes_through(term))
    return expand(expansion, term->operands[0]);
  return term->kind == TERM_BINARY ? expand_binary(expansion, term)
                                   : whole_term(algebra->arena, term);
}

const struct term *stride_of(struct algebra *algebra, struct polynomial polynomial,
                             const struct term *atom) {
  const struct term *sum = term_long(algebra, 0);
  EACH (monomial, polynomial) {
    if (monomial->atom != atom)
      continue;
    const struct term *product = term_long(algebra, monomial->coefficient);
    for (size_t index = 0; index < FACTOR_LIMIT && monomial->factors[index]; index++)
      product = term_wide(algebra, OPERATOR_MULTIPLY, product, monomial->factors[index]);
    sum = term_binary(algebra, OPERATOR_ADD, sum, product);
  }
  return sum;
}

const struct term *simplified(const struct expansion *expansion, const struct term *term) {
  struct algebra *algebra = expansion->algebra;
  const struct polynomial polynomial = expand(expansion, term);
  const struct term *sum = stride_of(algebra, polynomial, NULL);
  struct terms done = {0};
  EACH (monomial, polynomial) {
    const struct term *atom = monomial->atom;
    if (!atom || CONTAINS(done, atom))
      continue;
    APPEND(algebra->arena, &done, atom);
    sum = term_binary(
        algebra, OPERATOR_ADD, sum,
        term_wide(algebra, OPERATOR_MULTIPLY, stride_of(algebra, polynomial, atom), atom));
  }
  return sum;
}
