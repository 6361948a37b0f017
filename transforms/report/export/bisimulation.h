/* Which states of an automaton behave alike. */
#ifndef TRANSFORMS_REPORT_EXPORT_BISIMULATION_H
#define TRANSFORMS_REPORT_EXPORT_BISIMULATION_H

#include "analyzer/base/arena.h"

struct arc {
  int label, target;
};

struct arcs {
  LIST(struct arc);
};

/* The arcs with their targets renamed, sorted and without repeats. */
struct arcs renamed_arcs(struct arena *arena, struct arcs arcs, const int *names);

/* Splits `classes`, which are numbers below `count`, until the states of each are bisimilar. */
void refine_classes(int count, const struct arcs *arcs, int *classes);

#endif
