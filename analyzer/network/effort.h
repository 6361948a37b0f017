/* What code would cost, judged from its text and from the values that are known. */
#ifndef ANALYZER_NETWORK_EFFORT_H
#define ANALYZER_NETWORK_EFFORT_H

#include "analyzer/ir/tree.h"

/* What a simple operation takes where no profile says; vector code is allowed for. */
#define MICROSECONDS_OF_WORK 1e-4

struct effort {
  double work;  /* in simple operations */
  double calls; /* on channels; negative unless that is certain */
  int doubt;    /* of a machine: one that hides a loop's trips and can be sharpened; or negative */
};

/* These two know only constants. One of the statement and the expression is NULL. */
double work_of_code(struct arena *arena, const struct program *program,
                    const struct statement *statement, const struct expression *expression);
/* Negative unless they are certain. */
double trips_of_loop(struct arena *arena, const struct program *program,
                     const struct statement *loop);

#endif
