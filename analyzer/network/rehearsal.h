/* One run of a network, as the channel calls of each process and the work between them. In a Kahn
 * network those depend on no capacity, mapping or time, so one rehearsal serves
 * every simulation. */
#ifndef ANALYZER_NETWORK_REHEARSAL_H
#define ANALYZER_NETWORK_REHEARSAL_H

#include "analyzer/network/network.h"
#include "analyzer/platform/timings.h"

enum { USUAL_ITEMS = 1000 };

/* All the times that a process goes from one landmark to another. */
struct stretch {
  int process;
  struct landmark from, to;
  double count, work, squared_work; /* sums */
};

/* Some work, and then the landmark that its stretch leads to. */
struct beat {
  int32_t stretch, channel;
  float work;
};

/* The last beat is the process's end. */
struct course {
  LIST(struct beat);
};

struct rehearsal {
  struct obscurity failure;          /* if there is one, nothing else is set */
  struct course *courses;            /* by process */
  struct process_channels *channels; /* the run is over when all with effects have ended */
  struct {
    LIST(struct stretch);
  } stretches;
  long beat_count;
  bool is_whole;           /* a long run is cut short, */
  double scale;            /* and is this many times what was rehearsed; 0 if that is not known */
  bool ends_on_data;       /* some loop does */
  struct obscurity choice; /* the first that depends on data */
};

/* Where its course depends on data, a process does what the profile has counted. A loop that ends
 * on data makes `items` trips instead, unless that is 0; USUAL_ITEMS without either. */
struct rehearsal rehearse(struct arena *arena, struct network *network,
                          const struct profiled_network *profile, long items);

/* One like `network`, whose source cannot be followed, to be rehearsed with that profile. */
struct network *network_of_profile(struct arena *arena, const struct network *network,
                                   const struct profiled_network *profile);

#endif
