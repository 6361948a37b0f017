/* The start and the end of a measure; kernels do what lies between. */
#ifndef WEFT_RUNTIME_MEASURES_H
#define WEFT_RUNTIME_MEASURES_H

#include "runtime/image/graph.h"

void weft_start_measure(union weft_lanes *lanes, enum weft_measure measure, uint32_t depth);
int32_t weft_combine_lanes(const union weft_lanes *lanes, enum weft_measure measure,
                           uint32_t depth);
void weft_gather_measures(const struct step *step, struct band_measures bands);

static inline const union weft_lanes *weft_measures_of_band(struct band_measures bands,
                                                            size_t band) {
  return (const union weft_lanes *)(bands.first + band * bands.stride);
}

#endif
