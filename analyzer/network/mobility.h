/* Whether a kind of process can run in another address space, and what it must then take along.
 *
 * It can if it has no effect but on channels and on its own memory, sends no address, and reads
 * only memory that is the same everywhere or that Weft can copy. No process writes what another
 * reads, and the block has ended, so a copy that is made at the start stays right. */
#ifndef ANALYZER_NETWORK_MOBILITY_H
#define ANALYZER_NETWORK_MOBILITY_H

#include "analyzer/network/network.h"

#include <weft/ranks.h>

/* An item as <weft/ranks.h> describes it. */
struct luggage {
  int depth;
  enum weft_luggage_kind kind;
  int64_t size;
  /* Of a global: */
  const struct variable *variable;
  const struct function *user; /* before which it is declared */
  const char *lender;          /* a function that gives its address, where it cannot be named */
  /* Of pointers: */
  int parameter; /* that `offset` counts from; otherwise negative */
  int64_t offset, count, stride;
  struct interval bytes;
};

struct mobility {
  const char *obstacle; /* follows "since"; NULL if it can move */
  struct place place;
  struct {
    LIST(struct luggage);
  } luggage;
  struct place unbounded; /* of a read for which more is sent than it needs, if there is one */
  double weight;
};

static inline bool must_stay(const struct process *process) {
  return !process->mobility || process->mobility->obstacle;
}

/* `networks` are those in which it may run. For DOL, the luggage leaves out the arguments. */
struct mobility *judge_mobility(struct conducts *conducts, const struct process_kind *kind,
                                const struct networks *networks);

#endif
