/* Where a file's calls of processes are to add instances: in its network blocks, and in the helpers
 * that such a block may call. */
#ifndef TRANSFORMS_NETWORK_SITES_H
#define TRANSFORMS_NETWORK_SITES_H

#include "analyzer/network/network.h"

struct site {
  const struct function *function;
  struct network *network; /* NULL in a helper */
  struct cut begin, end;
  bool is_outside; /* the lines go around the block, since it has no room for them */
  struct {
    LIST(struct process_kind *);
  } kinds;                /* that it calls */
  struct units relied_on; /* other files that hold their code */
};

struct sites {
  LIST(struct site);
};

/* Adds the errors and warnings of the unit's networks too. */
struct sites find_sites(struct conducts *conducts, const struct unit *unit,
                        struct diagnostics *diagnostics);

/* Once for each call. */
void warn_of_exits(struct diagnostics *diagnostics, const struct sites *sites);

/* Whether it has a network, a process or a channel. */
bool concerns_networks(const struct unit *unit);

#endif
