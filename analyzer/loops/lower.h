/* From a run of statements to plain code. */
#ifndef ANALYZER_LOOPS_LOWER_H
#define ANALYZER_LOOPS_LOWER_H

#include "analyzer/eval/evaluate.h"
#include "analyzer/loops/code.h"

struct lowering_request {
  struct effects *effects;
  const struct flow *flow;
  struct run run;
  /* By statement of the run: its clauses stand for what its calls do, so those are not inlined. */
  const bool *is_vouched;
};

/* NULL, with the refusal filled in, if the code cannot hold one of the statements. */
struct code *lower_run(struct arena *arena, struct lowering_request request,
                       struct refusal *refusal);

#endif
