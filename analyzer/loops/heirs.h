/* Which pointers may have been made from a parameter. C calls them "based on" it, and `restrict`
 * sets the parameter apart from all others. */
#ifndef ANALYZER_LOOPS_HEIRS_H
#define ANALYZER_LOOPS_HEIRS_H

#include "analyzer/eval/run.h"

struct heirs {
  struct variables variables; /* the parameter, and the locals that may hold a copy */
  /* If not NULL, the parameter is replaced there, or a copy goes where any pointer may get it. */
  const struct expression *escape;
  /* Before the run or in it, one becomes a number, or goes to memory, where it could. Any pointer
   * may then be moved to the parameter's memory, as by x + (y - x). */
  bool is_measured;
};

/* Of a parameter of the run's function, when the run starts. */
struct heirs find_heirs(struct arena *arena, const struct program *program, struct run run,
                        const struct variable *parameter);

#endif
