/* What all reports call a network and its parts. */
#ifndef TRANSFORMS_REPORT_NETWORKS_WORDS_H
#define TRANSFORMS_REPORT_NETWORKS_WORDS_H

#include "analyzer/network/network.h"

/* "app.c:12: ", or nothing if there is no place. */
const char *place_prefix(struct arena *arena, struct place place);
/* "3 processes and 2 channels". */
const char *describe_size(struct arena *arena, const struct network *network);
/* Its place, name and size. */
const char *network_heading(struct arena *arena, const struct network *network);
/* Of a process, or of what stands in for one at a channel's end. */
const char *holder_name(const struct network *network, int process);

#endif
