/* Unified diffs. */
#ifndef TRANSFORMS_REWRITE_DIFF_H
#define TRANSFORMS_REWRITE_DIFF_H

#include "transforms/rewrite/changes.h"

/* Equal lines share one of these. */
struct diff_line {
  const char *bytes;
  size_t size; /* with its ending, if it has one */
};

struct diff_row {
  char sign; /* ' ', '-' or '+' */
  const struct diff_line *line;
  size_t before, after; /* how many lines of each file precede it */
};

/* Changed lines, with a few around them. */
struct hunk {
  const struct diff_row *first, *last;
};

struct hunks {
  LIST(struct hunk);
};

struct hunks find_hunks(struct arena *arena, const struct change *change);

/* Prints a change so that `git apply` or `patch -p1` makes it from the current directory. */
void print_diff(struct arena *arena, FILE *stream, const struct change *change, bool coloured);

#endif
