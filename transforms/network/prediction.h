/* From a network, its placement and a profile to a simulation. */
#ifndef TRANSFORMS_NETWORK_PREDICTION_H
#define TRANSFORMS_NETWORK_PREDICTION_H

#include "analyzer/network/simulation.h"
#include "analyzer/tasks/profile.h"

/* What is 0 comes from the profile, or else is the usual. */
struct prediction_wishes {
  const struct profile *profile; /* or NULL */
  struct frame_size frame;       /* of agents */
  long items;                    /* the trips of a loop over the input */
  const struct board *host;      /* for a network without a placement */
  int host_cores;                /* that a run on this machine has */
  struct trial trial;
};

struct prediction {
  const struct network *network;
  struct workload workload;      /* if its rehearsal has failed, nothing below is set */
  struct obscurity retraced_for; /* what has made the network one from the profile, if anything */
  struct layout layout;
  struct trial trial;
  struct forecast forecast;
  struct strings caveats; /* why the figures are only estimates */
  struct strings notes;   /* what else was assumed */
};

/* The steps of predict(). A workload serves for any layout of its network. */
struct workload workload_of(struct arena *arena, struct network *network,
                            const struct prediction_wishes *wishes);
struct layout layout_of(struct arena *arena, const struct network *network,
                        const struct workload *workload, const struct prediction_wishes *wishes);

/* One with its workload, layout and caveats, for which nothing has been simulated. */
struct prediction outline_prediction(struct arena *arena, struct network *network,
                                     const struct prediction_wishes *wishes);
struct prediction predict(struct arena *arena, struct network *network,
                          const struct prediction_wishes *wishes);

#endif
