/* What flows into each holder: inflows.c gathers it, and origins.c follows it back. */
#ifndef ANALYZER_PIPELINE_INFLOWS_H
#define ANALYZER_PIPELINE_INFLOWS_H

#include "analyzer/pipeline/origins.h"

/* The value of an expression, the pointers of another holder, or else one origin. */
struct inflow {
  const struct expression *value;
  const char *holder;
  struct origin origin;
  const struct expression *call; /* that passes the value to a parameter */
};

struct inflows {
  LIST(struct inflow);
};

/* What flows into the first may be in any member; the second is where strtok() keeps its place. */
extern const char EVERY_HOLDER[], TOKENISER[];
/* Of a variable, or of a function's result. */
const char *holder_named(struct provenance *provenance, const void *subject);

#endif
