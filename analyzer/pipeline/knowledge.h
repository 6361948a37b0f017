/* What is sure at some point of an iteration: facts about symbols, and the bytes that have been
 * written since it began. It only grows along a path, so it is a list that paths share. */
#ifndef ANALYZER_PIPELINE_KNOWLEDGE_H
#define ANALYZER_PIPELINE_KNOWLEDGE_H

#include "analyzer/pipeline/formula.h"

/* Bytes of a resource, from `low` up to `high`. */
struct byte_range {
  const struct formula *low, *high;
};

struct knowledge {
  const struct knowledge *earlier; /* NULL at the start, where nothing is known */
  int length;
  enum {
    KNOWN_FACT,    /* range.low is not negative */
    KNOWN_WRITTEN, /* the range is */
    KNOWN_PATTERN, /* it is, for each trip of some loops that are the same in every iteration */
  } kind;
  const struct resource *resource;
  struct byte_range range;
  /* Of a pattern: the contacts in its innermost loop, and whether a loop around it is unfinished.
   */
  size_t first_contact, end_contact;
  bool is_partial;
};

/* `assumed` may be NULL. If not, a proof may add invariants to it that must not be negative. */
struct prover {
  struct arena *arena;
  const struct knowledge *knowledge;
  struct formulas *assumed;
};

const struct knowledge *learn(struct arena *arena, const struct knowledge *knowledge,
                              struct knowledge news);
const struct knowledge *learn_at_most(struct arena *arena, const struct knowledge *knowledge,
                                      const struct formula *small, const struct formula *large);
const struct knowledge *learn_written(struct arena *arena, const struct knowledge *knowledge,
                                      const struct resource *resource, struct byte_range range);
/* The latest that both have. */
const struct knowledge *common_knowledge(const struct knowledge *first,
                                         const struct knowledge *second);
/* What holds if both do; and if either does. In the latter, NULL stands for no path. */
const struct knowledge *combine_knowledge(struct arena *arena, const struct knowledge *first,
                                          const struct knowledge *second);
const struct knowledge *join_knowledge(struct arena *arena, const struct knowledge *first,
                                       const struct knowledge *second);

bool proves_at_most(struct prover prover, const struct formula *small, const struct formula *large);
bool proves_natural(struct prover prover, const struct formula *formula);
/* Whether the range lies in those that `writes` has. No bytes lie below 0. */
bool proves_written(struct prover prover, const struct knowledge *writes,
                    const struct resource *resource, struct byte_range range);
/* An invariant that is no less, for a positive direction, or no greater; or NULL. */
const struct formula *invariant_bound(struct prover prover, const struct formula *formula,
                                      int direction);

#endif
