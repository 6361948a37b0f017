/* --platform and --mapping. */
#ifndef TRANSFORMS_CLI_INPUTS_PLACING_H
#define TRANSFORMS_CLI_INPUTS_PLACING_H

#include "transforms/cli/inputs/inputs.h"
#include "transforms/network/placement.h"

/* That of --platform, or else this machine with so many cores; NULL after an error. */
const struct board *read_platform(struct invocation *invocation, int cores);
/* In JSON or in DOL's XML; NULL after an error. */
const struct mapping *load_mapping(struct invocation *invocation, const char *path,
                                   const struct board *board);
/* False after an error. */
bool read_placement_wishes(struct invocation *invocation, int cores,
                           struct placement_wishes *wishes);

#endif
