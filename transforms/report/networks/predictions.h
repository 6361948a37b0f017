/* What `weft simulate` says of a network. */
#ifndef TRANSFORMS_REPORT_NETWORKS_PREDICTIONS_H
#define TRANSFORMS_REPORT_NETWORKS_PREDICTIONS_H

#include "transforms/network/prediction.h"

#include <jansson.h>

/* "12.3 ms", "410 uJ": three digits, in the unit that suits them. */
const char *quantity_text(struct arena *arena, double amount, const char *unit);
const char *core_name(struct arena *arena, const struct prediction *prediction, int index);
/* Its kind, what it is, and a phrase with both. */
const char *bottleneck_word(const struct prediction *prediction);
const char *bottleneck_name(struct arena *arena, const struct prediction *prediction);
const char *describe_bottleneck(struct arena *arena, const struct prediction *prediction);
/* Who waits for whom, if the forecast has a deadlock. */
const char *describe_deadlock(struct arena *arena, const struct network *network,
                              const struct forecast *forecast);

/* For these the rehearsal must not have failed. */
void print_prediction(struct text *text, const struct prediction *prediction);
/* With `has_traces`, it has the timeline and the FIFOs' fills over time. */
json_t *prediction_as_json(struct arena *arena, const struct prediction *prediction,
                           bool has_traces);

#endif
