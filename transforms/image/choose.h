/* Which of a program's possible regions get a guard. A helper's operations may be in its own
 * regions, in its callers', or in both; keeping only those that pay makes the diff and the code
 * short. */
#ifndef TRANSFORMS_IMAGE_CHOOSE_H
#define TRANSFORMS_IMAGE_CHOOSE_H

#include "transforms/image/rewriting.h"

struct candidates {
  struct findings findings;
  struct region_plans plans;  /* of all its regions */
  struct region_plans chosen; /* those to be rewritten */
  bool is_absorbed;           /* every call of the function is inside a chosen region */
};

struct program_candidates {
  LIST(struct candidates *);
};

void choose_regions(struct effects *effects, const struct program_candidates *all);

#endif
