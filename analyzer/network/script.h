/* Networks that Weft makes itself, of agents or of stages. Their processes have no source to run on
 * the machine, so each states its transfers. */
#ifndef ANALYZER_NETWORK_SCRIPT_H
#define ANALYZER_NETWORK_SCRIPT_H

#include "analyzer/network/network.h"

enum { SCRIPT_END = -1 }; /* in place of a move's position: the process returns */

struct move {
  enum { MOVE_READ, MOVE_WRITE, MOVE_CHOOSE } kind;
  int next;
  int other; /* after a read that meets the end of its stream; or the second way of a choice */
  struct place place;
  int channel;
  int64_t size;
  const char *subject; /* what a choice depends on */
  double work;         /* before it, for a simulation */
};

/* It starts with the first. */
struct script {
  LIST(struct move);
  double last_work; /* before the process returns */
};

/* With no processes or channels yet. */
struct network *new_scripted_network(struct arena *arena, const char *name, struct place place);

#endif
