/* What `weft explore` says. */
#ifndef TRANSFORMS_REPORT_NETWORKS_EXPLORATIONS_H
#define TRANSFORMS_REPORT_NETWORKS_EXPLORATIONS_H

#include "transforms/network/exploration/designs.h"

struct findings_of_search {
  const struct search *search;
  const char *measured;   /* "network" or "program", if designs were run */
  struct strings command; /* that builds the choice */
  bool lacks_mapping;     /* the command names one that has not been written */
  struct strings notes;
};

void print_exploration(struct text *text, const struct findings_of_search *findings);
json_t *exploration_as_json(struct arena *arena, const struct findings_of_search *findings);

/* As --mapping reads it. The mapping may be NULL. */
json_t *mapping_as_json(struct arena *arena, const struct board *board,
                        const struct mapping *mapping);

#endif
