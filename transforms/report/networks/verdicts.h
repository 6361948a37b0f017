/* What `weft check` and --explain say of networks. */
#ifndef TRANSFORMS_REPORT_NETWORKS_VERDICTS_H
#define TRANSFORMS_REPORT_NETWORKS_VERDICTS_H

#include "analyzer/base/json.h"
#include "analyzer/network/check.h"

void print_verdict(struct text *text, const struct network *network,
                   const struct network_check *check);
json_t *verdict_as_json(struct arena *arena, const struct network *network,
                        const struct network_check *check);
/* "proved", "deadlock" or "unknown". */
const char *verdict_word(enum network_verdict verdict);

void explain_network(struct diagnostics *diagnostics, const struct network *network);

#endif
