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
    /* One contact has written every byte that it does in any iteration, since its range and the
     * conditions on the way to it are steady. */
    KNOWN_PATTERN,
    KNOWN_DOUBT, /* the path has passed a test that is not steady */
  } kind;
  const struct resource *resource;
  struct byte_range range;
  size_t contact; /* of a pattern; */
  int open_loops; /* and the loops of which it speaks only for the present trip */
};

extern const struct knowledge NO_KNOWLEDGE;

/* `assumed` may be NULL. If not, a proof may add invariants to it that must not be negative. */
struct proof {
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
/* This takes NULL too. */
const struct knowledge *learn_doubt(struct arena *arena, const struct knowledge *knowledge);
/* Whether every iteration chooses alike between two paths. */
bool part_steadily(const struct knowledge *first, const struct knowledge *second);
/* The latest that both have. */
const struct knowledge *common_knowledge(const struct knowledge *first,
                                         const struct knowledge *second);
/* What holds if both do; and if either does. In the latter, NULL stands for no path. */
const struct knowledge *combine_knowledge(struct arena *arena, const struct knowledge *first,
                                          const struct knowledge *second);
const struct knowledge *join_knowledge(struct arena *arena, const struct knowledge *first,
                                       const struct knowledge *second);

bool proves_at_most(struct proof prover, const struct formula *small, const struct formula *large);
bool proves_natural(struct proof prover, const struct formula *formula);
/* Whether the range lies in those that `writes` has. No bytes lie below 0. */
bool proves_written(struct proof prover, const struct knowledge *writes,
                    const struct resource *resource, struct byte_range range);
/* An invariant that is no less, for a positive direction, or no greater; or NULL. */
const struct formula *invariant_bound(struct proof prover, const struct formula *formula,
                                      int direction);

#endif
