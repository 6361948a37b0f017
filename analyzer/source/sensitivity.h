/* What code owes to two flags that no conditional shows: -DNDEBUG, which takes assertions away,
 * and -ffast-math, which lets the compiler round otherwise.
 *
 * A region takes from the code around it only what that code may do: read, write or let escape.
 * Without an assertion that changes nothing, that code may do no more, so only a region that holds
 * the assertion needs it. The reverse is not true, since an assertion may read what Weft took for
 * dead. So a rewrite that was made under NDEBUG needs NDEBUG. */
#ifndef ANALYZER_SOURCE_SENSITIVITY_H
#define ANALYZER_SOURCE_SENSITIVITY_H

#include "analyzer/effects/effects.h"
#include "analyzer/eval/run.h"

/* Of some statements, and of every function that they may call. */
struct sensitivity {
  struct units asserting; /* the units whose assertions they reach */
  bool has_reals;
};

struct sensitivity find_sensitivity(struct arena *arena, const struct program *program,
                                    struct run run);

/* Whether the unit has assertions, none of which writes, jumps or calls what could. */
bool has_only_inert_assertions(const struct unit *unit);

#endif
