/* A rehearsal with its times: from a profile where that has them, and else from the work. */
#ifndef ANALYZER_NETWORK_WORKLOAD_H
#define ANALYZER_NETWORK_WORKLOAD_H

#include "analyzer/network/rehearsal.h"

enum { SHAPE_SLICES = 64 };

/* A distribution with mean 1, as the means of equally likely slices, in order. */
struct spread {
  float slices[SHAPE_SLICES];
};

/* Of a beat, in microseconds. */
struct delay {
  double fixed, per_work;
  double blocked, blocking_chance; /* off its core afterwards, if it is */
  const struct spread *spread;     /* NULL: it is always the same */
};

struct workload {
  const struct network *network;
  struct rehearsal rehearsal;
  const struct profiled_network *profile; /* or NULL */
  const double *host_costs;
  struct delay *delays; /* by stretch */
  double *loads;        /* by process: its microseconds */
  double guessed_share; /* of the time, which no step of the profile accounts for */
};

/* Fills in the last three members from the others. */
void time_workload(struct arena *arena, struct workload *workload);

/* The histogram's spread, less a squared relative deviation that is accounted for elsewhere. NULL
 * if none is left. */
const struct spread *spread_of(struct arena *arena, struct histogram histogram, double explained);

#endif
