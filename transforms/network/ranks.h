/* What a target with ranks decides before a run: which kinds of process may leave rank 0, how the
 * code that starts them finds their globals, and the ranks that a mapping asks for. */
#ifndef TRANSFORMS_NETWORK_RANKS_H
#define TRANSFORMS_NETWORK_RANKS_H

#include "analyzer/network/mobility.h"
#include "transforms/network/sites.h"

struct job;

/* A function that a file gains, to give another the address of one of its globals. */
struct loan {
  const char *name;
  const struct variable *variable;
  size_t offset; /* after which that is declared */
};

struct loans {
  LIST(struct loan);
};

/* Marks the job's networks, and sets the mobility of its sites' kinds and the members' loans. */
void prepare_for_ranks(struct conducts *conducts, struct job *job);
/* The same for a kind of a DOL network. Its wrapper sees only that source's globals. */
void prepare_dol_kind(struct conducts *conducts, struct network *network,
                      struct process_kind *kind);

/* Whether it may leave rank 0; never, unless it has been prepared. */
bool can_move(const struct process_kind *kind);

/* For each process; negative if the mapping leaves it open. */
int *ranks_of_mapping(struct arena *arena, const struct network *network);

/* These add remarks, and warn where a mapping cannot be followed. */
void explain_mobility(struct diagnostics *diagnostics, const struct process_kind *kind);
void explain_ranks(struct diagnostics *diagnostics, const struct network *network);

#endif
