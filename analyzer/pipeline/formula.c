#include "analyzer/pipeline/formula.h"

#include <string.h>

enum { TERM_LIMIT = 16 };
/* A larger factor belongs to a hash, which is meant to wrap. */
static const int64_t FACTOR_LIMIT = INT64_C(1) << 28;

struct draft {
  size_t count;
  struct product terms[TERM_LIMIT];
  bool has_failed;
};

static int compare_factors(const struct product *first, const struct product *second) {
  size_t index = 0;
  while (first->factors[index] && first->factors[index] == second->factors[index])
    index++;
  const struct symbol *a = first->factors[index], *b = second->factors[index];
  return !a || !b ? !a - !b : a->age > b->age ? -1 : 1;
}

static void add_term(struct draft *draft, struct product term, int64_t factor) {
  draft->has_failed |= __builtin_mul_overflow(term.coefficient, factor, &term.coefficient);
  struct product *at = draft->terms, *end = at + draft->count;
  while (at < end && compare_factors(at, &term) < 0)
    at++;
  if (at < end && !compare_factors(at, &term)) {
    draft->has_failed |=
        __builtin_add_overflow(at->coefficient, term.coefficient, &at->coefficient);
  } else if (draft->count == TERM_LIMIT) {
    draft->has_failed = true;
  } else {
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = term;
    draft->count++;
  }
}

static const struct formula *finish(struct arena *arena, const struct draft *draft) {
  struct formula *formula =
      arena_allocate(arena, sizeof *formula + draft->count * sizeof *formula->terms);
  for (const struct product *term = draft->terms; term < draft->terms + draft->count; term++) {
    if (term->factors[0] && (term->coefficient > FACTOR_LIMIT || term->coefficient < -FACTOR_LIMIT))
      return NULL;
    if (term->coefficient)
      formula->terms[formula->count++] = *term;
  }
  return draft->has_failed ? NULL : formula;
}

const struct formula *number_formula(struct arena *arena, int64_t value) {
  return finish(arena, &(struct draft){.count = 1, .terms = {{.coefficient = value}}});
}

const struct formula *symbol_formula(struct arena *arena, const struct symbol *symbol) {
  return finish(arena, &(struct draft){.count = 1, .terms = {{1, {symbol}}}});
}

const struct formula *add_multiple(struct arena *arena, const struct formula *first, int64_t factor,
                                   const struct formula *second) {
  if (!first || !second)
    return NULL;
  struct draft draft = {.count = first->count};
  memcpy(draft.terms, first->terms, first->count * sizeof *first->terms);
  for (size_t index = 0; index < second->count; index++)
    add_term(&draft, second->terms[index], factor);
  return finish(arena, &draft);
}

const struct formula *plus_number(struct arena *arena, const struct formula *formula,
                                  int64_t value) {
  return value ? add_multiple(arena, formula, 1, number_formula(arena, value)) : formula;
}

static void add_product(struct draft *draft, const struct product *first,
                        const struct product *second) {
  struct product product = {.coefficient = first->coefficient};
  const struct symbol *const *a = first->factors, *const *b = second->factors;
  for (size_t index = 0; (*a || *b) && index < MONOMIAL_DEGREE_LIMIT; index++)
    product.factors[index] = !*b || (*a && (*a)->age >= (*b)->age) ? *a++ : *b++;
  draft->has_failed |= *a || *b;
  add_term(draft, product, second->coefficient);
}

const struct formula *multiply_formulas(struct arena *arena, const struct formula *first,
                                        const struct formula *second) {
  if (!first || !second)
    return NULL;
  struct draft draft = {0};
  for (size_t one = 0; one < first->count; one++)
    for (size_t other = 0; other < second->count; other++)
      add_product(&draft, &first->terms[one], &second->terms[other]);
  return finish(arena, &draft);
}

bool as_number(const struct formula *formula, int64_t *value) {
  if (!formula || latest_symbol(formula))
    return false;
  *value = formula->count ? formula->terms[0].coefficient : 0;
  return true;
}

bool equals_number(const struct formula *formula, int64_t value) {
  int64_t own;
  return as_number(formula, &own) && own == value;
}

bool same_formula(const struct formula *first, const struct formula *second) {
  return first && second && first->count == second->count &&
         memcmp(first->terms, second->terms, first->count * sizeof *first->terms) == 0;
}

const struct symbol *latest_symbol(const struct formula *formula) {
  return formula->count ? formula->terms[0].factors[0] : NULL;
}

bool is_older_than(const struct formula *formula, int age) {
  return formula && (!latest_symbol(formula) || latest_symbol(formula)->age < age);
}

bool is_invariant_formula(const struct formula *formula) {
  return is_older_than(formula, 0);
}

bool is_steady_formula(const struct formula *formula) {
  for (size_t index = 0; formula && index < formula->count; index++)
    for (const struct symbol *const *factor = formula->terms[index].factors; *factor; factor++)
      if (!(*factor)->is_steady)
        return false;
  return formula;
}

struct linear_form linear_in(struct arena *arena, const struct formula *formula,
                             const struct symbol *symbol) {
  struct draft by_degree[2] = {0};
  for (size_t index = 0; formula && index < formula->count; index++) {
    struct product others = {.coefficient = formula->terms[index].coefficient};
    size_t degree = 0, count = 0;
    for (const struct symbol *const *factor = formula->terms[index].factors; *factor; factor++)
      if (*factor == symbol)
        degree++;
      else
        others.factors[count++] = *factor;
    if (degree > 1)
      return (struct linear_form){0};
    add_term(&by_degree[degree], others, 1);
  }
  return formula ? (struct linear_form){finish(arena, &by_degree[1]), finish(arena, &by_degree[0])}
                 : (struct linear_form){0};
}

const struct formula *evaluate_form(struct arena *arena, struct linear_form form,
                                    const struct formula *value) {
  return add_multiple(arena, form.rest, 1, multiply_formulas(arena, form.factor, value));
}
