/* Ties networks to profiles: to the one that they are to write, and to one that is given. */
#ifndef TRANSFORMS_NETWORK_PROFILING_H
#define TRANSFORMS_NETWORK_PROFILING_H

#include "analyzer/network/network.h"
#include "transforms/translate.h"

struct estimates {
  LIST(struct weft_estimate);
  double expected_calls;
};

/* It changes with a file's code and its headers', but not with comments, spacing or the values of
 * -D flags. */
struct source_key {
  uint64_t own;
  uint64_t others; /* of the other files whose functions it calls; 0 if none is in sight */
};

/* Without a unit, of the whole program. */
struct source_key key_of_source(struct arena *arena, const struct program *program,
                                const struct unit *unit);

/* For all the networks of a file. Sets their keys; under --instrument their estimates; and from a
 * profile that fits, their processes' loads. Warns of one that does not. */
void prepare_profiling(struct diagnostics *diagnostics, const struct networks *networks,
                       struct source_key key, const struct request *request);

/* NULL if the profile is, or has no times that fit. */
const struct profiled_network *find_profiled(const struct profile *profile,
                                             const struct network *network);

/* Whether its build saw none of the other files that hold the network's code. */
bool may_hide_edits(const struct profiled_network *profile, const struct network *network);

#endif
