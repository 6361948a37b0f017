/* How a copy's folder is named in debug information and in __FILE__. */
#ifndef TRANSFORMS_CLI_COMPILER_PREFIXES_H
#define TRANSFORMS_CLI_COMPILER_PREFIXES_H

#include "transforms/cli/programs/workspace.h"

/* Adds the flags that give it the name which the user's folder has under the user's `words`. */
void add_renaming_flags(struct arena *arena, struct strings *command, struct alias alias,
                        const struct strings *words);

#endif
