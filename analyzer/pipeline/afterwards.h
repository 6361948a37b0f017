/* What the program may still read once a loop is over. */
#ifndef ANALYZER_PIPELINE_AFTERWARDS_H
#define ANALYZER_PIPELINE_AFTERWARDS_H

#include "analyzer/pipeline/survey.h"

struct afterwards {
  struct provenance *provenance;
  const struct function *function;
  const struct statement *loop;
  struct origins read, freed;
  struct origins read_before_return;
  struct origins read_at_exit; /* by the functions that the library calls by itself */
  struct origins read_at_signal;
  bool is_open;      /* code that is out of sight may follow */
  bool calls_unseen; /* even before the function returns */
  bool may_repeat;   /* the loop may run again */
};

struct afterwards look_past_loop(struct provenance *provenance, const struct function *function,
                                 const struct statement *loop);
bool is_read_afterwards(const struct afterwards *afterwards, const struct resource *resource);

#endif
