/* An exploration, for the commands that show one. */
#ifndef TRANSFORMS_CLI_EXPLORATION_H
#define TRANSFORMS_CLI_EXPLORATION_H

#include "transforms/cli/invocation.h"

#include <jansson.h>

/* Explores as --vary, --budget and the options of `weft simulate` say, and returns what `weft
 * explore --format json` prints; NULL after an error. It translates the FILE operands for itself,
 * and neither prints nor writes, but for a progress bar. The caller releases the value. */
json_t *explore_for_json(struct invocation *invocation);

#endif
