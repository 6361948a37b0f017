/* The processes and channels of networks, for `weft graph`. */
#ifndef TRANSFORMS_REPORT_GRAPH_NETWORK_GRAPHS_H
#define TRANSFORMS_REPORT_GRAPH_NETWORK_GRAPHS_H

#include "analyzer/network/network.h"
#include "transforms/translate.h"

#include <jansson.h>

/* Those of all the files, in order. */
struct networks all_networks(struct arena *arena, const struct translations *translations);

/* Where and why the shape is not known; NULL if it is. */
const char *why_shapeless(struct arena *arena, const struct network *network);
/* Its name and capacity. */
const char *channel_label(struct arena *arena, const struct channel *channel);

void print_network_graph(FILE *stream, struct arena *arena, const struct network *network);
json_t *network_graph_as_json(struct arena *arena, const struct network *network);

#endif
