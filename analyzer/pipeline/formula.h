/* Integers as polynomials in symbols. NULL is a formula that is not known, or that has grown too
 * large; every operation passes it on. */
#ifndef ANALYZER_PIPELINE_FORMULA_H
#define ANALYZER_PIPELINE_FORMULA_H

#include "analyzer/ir/tree.h"

/* One value that the code computes. An *invariant* is the same throughout the loop, and the guard
 * can compute it: it is loaded from a resource, or made of other invariants. */
struct symbol {
  int age;         /* later ones have higher numbers, and invariants negative ones */
  bool is_natural; /* it is never negative */
  bool is_steady;  /* it goes through the same values in every iteration */
  const struct type *type;
  const struct resource
      *resource; /* of the length of a string: it stands for the call that made it */
  int64_t offset;
  enum operator_kind operation; /* without a resource; none converts `left` to the type */
  const struct formula *left, *right;
};

enum { MONOMIAL_DEGREE_LIMIT = 4 };

struct product {
  int64_t coefficient;
  const struct symbol *factors[MONOMIAL_DEGREE_LIMIT + 1]; /* the latest first, up to a NULL */
};

struct formula {
  size_t count;
  struct product terms[]; /* the one with the latest symbols first */
};

struct formulas {
  LIST(const struct formula *);
};

const struct formula *number_formula(struct arena *arena, int64_t value);
const struct formula *symbol_formula(struct arena *arena, const struct symbol *symbol);
/* first + factor * second */
const struct formula *add_multiple(struct arena *arena, const struct formula *first, int64_t factor,
                                   const struct formula *second);
const struct formula *plus_number(struct arena *arena, const struct formula *formula,
                                  int64_t value);
const struct formula *multiply_formulas(struct arena *arena, const struct formula *first,
                                        const struct formula *second);

bool as_number(const struct formula *formula, int64_t *value);
bool equals_number(const struct formula *formula, int64_t value);
bool same_formula(const struct formula *first, const struct formula *second);
/* NULL for a number. */
const struct symbol *latest_symbol(const struct formula *formula);
bool is_older_than(const struct formula *formula, int age);
bool is_invariant_formula(const struct formula *formula);
bool is_steady_formula(const struct formula *formula);

/* A formula as factor * symbol + rest. Both are NULL if it is not linear in the symbol. */
struct linear_form {
  const struct formula *factor, *rest;
};

struct linear_form linear_in(struct arena *arena, const struct formula *formula,
                             const struct symbol *symbol);
const struct formula *evaluate_form(struct arena *arena, struct linear_form form,
                                    const struct formula *value);

#endif
