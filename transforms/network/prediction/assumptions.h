/* What a prediction's figures rest on. */
#ifndef TRANSFORMS_NETWORK_PREDICTION_ASSUMPTIONS_H
#define TRANSFORMS_NETWORK_PREDICTION_ASSUMPTIONS_H

#include "transforms/network/prediction.h"

/* workload.c. The size of the images that agents are taken to work on. */
struct frame_size frame_for(const struct network *network, const struct profiled_network *profile,
                            struct frame_size wished);

/* assumptions.c. Both need the prediction's workload and layout, but no forecast. */
void add_caveats(struct arena *arena, struct prediction *prediction,
                 const struct prediction_wishes *wishes);
void add_notes(struct arena *arena, struct prediction *prediction,
               const struct prediction_wishes *wishes);

#endif
