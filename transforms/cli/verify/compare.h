/* Finds how two runs differ: in status, recordings, stdout, stderr and outputs, in that order. */
#ifndef TRANSFORMS_CLI_VERIFY_COMPARE_H
#define TRANSFORMS_CLI_VERIFY_COMPARE_H

#include "transforms/cli/verify/difference.h"
#include "transforms/cli/verify/trials.h"

/* A file that cannot be read is reported as an error. */
struct differences compare_outcomes(struct diagnostics *diagnostics,
                                    const struct trial_outcome *original,
                                    const struct trial_outcome *rewritten);

/* The line of a file that holds this offset, cut to a readable length. NULL if it is not text. */
const char *line_around(struct arena *arena, const char *path, off_t offset);

#endif
