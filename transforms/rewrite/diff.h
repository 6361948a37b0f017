/* Unified diffs. */
#ifndef TRANSFORMS_REWRITE_DIFF_H
#define TRANSFORMS_REWRITE_DIFF_H

#include "transforms/rewrite/changes.h"

/* Prints a change so that `git apply` or `patch -p1` makes it from the current directory. */
void print_diff(struct arena *arena, FILE *stream, const struct change *change, bool coloured);

#endif
