/* What `weft check` says of a network on its platform. The network must have a placement. */
#ifndef TRANSFORMS_REPORT_NETWORKS_PLACEMENTS_H
#define TRANSFORMS_REPORT_NETWORKS_PLACEMENTS_H

#include "analyzer/base/json.h"
#include "transforms/network/placement.h"

void print_placement(struct text *text, const struct network *network);
json_t *placement_as_json(struct arena *arena, const struct network *network);

#endif
