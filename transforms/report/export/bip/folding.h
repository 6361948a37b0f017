/* An exported automaton with its loops rolled up again. The states of one statement become one
 * place, and a counter tells them apart. */
#ifndef TRANSFORMS_REPORT_EXPORT_BIP_FOLDING_H
#define TRANSFORMS_REPORT_EXPORT_BIP_FOLDING_H

#include "transforms/report/export/network_export.h"

/* The like arcs of those states of a place whose counts go from `low` to `high`. */
struct folded_arc {
  int label;
  int option; /* among the plain arcs of a state */
  int low, high;
  int target;       /* a place */
  int count;        /* there, when coming from `low` */
  bool is_relative; /* that rises with the count here; otherwise it is fixed */
};

struct folded_place {
  const struct exported_state *state; /* any of them, but for its arcs */
  int state_count;                    /* they count from 1 */
  struct {
    LIST(struct folded_arc);
  } arcs;
};

struct folded_automaton {
  struct {
    LIST(struct folded_place); /* it starts in the first */
  } places;
  int first_count;
};

struct folded_automaton fold_automaton(struct arena *arena, const struct exported_process *process);

#endif
