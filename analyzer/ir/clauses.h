/* What `#pragma weft task` says of the statement after it, or `stage` of those that follow. */
#ifndef ANALYZER_IR_CLAUSES_H
#define ANALYZER_IR_CLAUSES_H

#include "analyzer/base/diagnostic.h"

/* Memory that the user vouches for: `in(a[2:n])`, or `out(total)`. */
struct section {
  const struct expression *first;  /* an lvalue: a[2], or total */
  const struct expression *length; /* in objects of that type; NULL for one */
  bool is_read, is_written;
};

enum { REPLICA_LIMIT = 64 };

enum placement { PLACED_ANYWHERE, PLACED_ON_CPU, PLACED_ON_GPU };

struct clauses {
  struct place place;
  const char *name; /* or NULL */
  struct {
    LIST(struct section);
  } sections;
  enum placement placement;
  double microseconds; /* negative if it is not given */
  int replicas;        /* of a stage */
  bool reassociates;
};

#endif
