/* The longest common subsequence of two sequences, by Myers's O(ND) algorithm. */
#ifndef TRANSFORMS_REWRITE_MATCH_H
#define TRANSFORMS_REWRITE_MATCH_H

#include "analyzer/base/arena.h"

struct matched_item {
  const void *identity; /* equal for equal symbols */
  bool common;          /* found: it is in the subsequence */
};

struct symbols {
  LIST(struct matched_item);
};

/* Sequences that differ in thousands of places may get a shorter subsequence than the longest. */
void match_symbols(struct symbols before, struct symbols after);

#endif
