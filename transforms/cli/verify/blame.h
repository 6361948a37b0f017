/* Finds the regions behind a mismatch, by running the program with some of them switched off. */
#ifndef TRANSFORMS_CLI_VERIFY_BLAME_H
#define TRANSFORMS_CLI_VERIFY_BLAME_H

#include "transforms/cli/verify/difference.h"
#include "transforms/cli/verify/trials.h"

struct culprit {
  const struct reached_region *region;
  bool needs_others; /* it changes nothing while it runs alone */
};

struct culprits {
  LIST(struct culprit);
};

/* `reached` and `differences` come from the run with every region on; those that are unsteady are
 * ignored. No culprit is found if the mismatch does not come again. */
struct culprits find_culprits(struct trials *trials, struct reached_regions reached,
                              const struct differences *differences);

#endif
