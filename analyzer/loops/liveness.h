/* Which locals hold a value that may still be read. */
#ifndef ANALYZER_LOOPS_LIVENESS_H
#define ANALYZER_LOOPS_LIVENESS_H

#include "analyzer/loops/code.h"

/* Of the locals that the code had when the set was made. */
struct local_set {
  uint64_t *words;
  size_t count;
};

bool has_local(struct local_set set, const struct local *local);
struct local_set assigned_by(struct code *code, const struct steps *steps);
/* Those that the steps may read before they assign them. */
struct local_set read_by(struct code *code, const struct steps *steps);

struct loop_locals {
  struct local_set assigned;
  struct local_set exposed; /* read in an iteration before it assigns them */
  struct local_set at_head, after;
};

struct liveness {
  struct map loops;         /* struct loop_locals, by step */
  struct local_set *before; /* each of the code's own steps, and then its end */
};

struct liveness find_liveness(struct code *code);

#endif
