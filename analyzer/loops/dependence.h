/* Whether two accesses can touch the same byte. Those with different bases are taken not to; the
 * guard tests that. */
#ifndef ANALYZER_LOOPS_DEPENDENCE_H
#define ANALYZER_LOOPS_DEPENDENCE_H

#include "analyzer/loops/trace.h"

/* A test for the guard: no sum of one multiple of each stride lies in the goal. */
struct separation {
  struct {
    LIST(struct multiples {
      const struct term *stride;
      const struct range *factors;
    });
  } terms;
  struct weft_range goal;
};

struct separations {
  LIST(struct separation);
};

/* Start with the trace. */
struct prover {
  struct trace *trace;
  struct isl_ctx *isl;
  struct map answers; /* by question */
};

void close_prover(struct prover *prover);

/* Whatever the iterations. What a proof assumes is added to the trace. */
bool are_apart(struct prover *prover, const struct memory_access *first,
               const struct memory_access *second);

/* An access, in some iteration of a loop around it. */
struct occurrence {
  const struct memory_access *access;
  const struct loop *loop;
};

/* In iterations with different numbers, of one loop or of two outermost loops with equal trips.
 * Unless `tests` is NULL, what only the sizes can decide is added there. */
bool are_apart_across(struct prover *prover, struct occurrence first, struct occurrence second,
                      struct separations *tests);

#endif
