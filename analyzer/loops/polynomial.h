/* An integer or an address as a sum of products, each with at most one factor that varies. */
#ifndef ANALYZER_LOOPS_POLYNOMIAL_H
#define ANALYZER_LOOPS_POLYNOMIAL_H

#include "analyzer/loops/range.h"

enum { FACTOR_LIMIT = 4 };

struct monomial {
  int64_t coefficient;
  const struct term *factors[FACTOR_LIMIT]; /* known ones, the newest first; the rest are NULL */
  const struct term *atom;                  /* the one that varies, or NULL */
};

struct polynomial {
  LIST(struct monomial);
};

struct expansion {
  struct algebra *algebra;
  const struct facts *facts;
  struct assumptions *assumptions; /* that nothing wraps */
  /* NULL, or what tells a loop's iterations apart: its counter, or the variable that runs through
   * its tiles. It stays whole, as do inner loops' variables that do not depend on the counter. */
  const struct leader {
    const struct term *counter, *variable;
  } *lead;
};

struct polynomial expand(const struct expansion *expansion, const struct term *term);
void add_monomial(struct arena *arena, struct polynomial *sum, struct monomial monomial);
/* The long that multiplies an atom; for NULL, the part that has none. */
const struct term *stride_of(struct algebra *algebra, struct polynomial polynomial,
                             const struct term *atom);
/* The same value as a long, with like products gathered. */
const struct term *simplified(const struct expansion *expansion, const struct term *term);

#endif
