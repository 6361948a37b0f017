/* A function's control flow between its full expressions, and the liveness of its variables. */
#ifndef ANALYZER_EFFECTS_FLOW_H
#define ANALYZER_EFFECTS_FLOW_H

#include "analyzer/effects/effects.h"

struct point {
  size_t index;
  const struct statement *starts; /* the statement that begins here, if one does */
  struct events events;
  struct {
    LIST(const struct point *);
  } successors;
};

struct flow {
  const struct summary *summary;
  struct point *points;
  size_t point_count;
  const struct point *end; /* where the function returns */
  bool is_complete;        /* if not, anything may follow anything */
};

struct flow build_flow(struct effects *effects, const struct function *function);

const struct point *point_before(const struct flow *flow, const struct statement *statement);
const struct point *point_after(const struct flow *flow, const struct statement *statement);
/* Where a break, continue, goto or return leads. */
const struct point *point_of_jump(const struct flow *flow, enum jump kind,
                                  const struct statement *target);

/* Whether the value that a variable has at a point may still be needed. */
bool is_live(const struct flow *flow, const struct point *start, const struct variable *variable);
/* Whether a local variable can reach a point untouched since it was declared without a value. */
bool may_be_unset(const struct flow *flow, const struct point *goal,
                  const struct variable *variable);

#endif
