/* Bounds on an integer in a function, in terms of that function's parameters. */
#ifndef ANALYZER_NETWORK_CONDUCT_BOUNDS_H
#define ANALYZER_NETWORK_CONDUCT_BOUNDS_H

#include "analyzer/effects/effects.h"

/* Equal ones are one object. */
struct bound {
  enum { BOUND_NUMBER, BOUND_PARAMETER, BOUND_OPERATION } kind;
  enum operator_kind operation; /* + - *; < is the least, > the greatest */
  int64_t number;               /* or the parameter's position */
  const struct bound *left, *right;
};

/* Both ends belong to it. One that is not known is NULL. */
struct interval {
  const struct bound *low, *high;
};

struct intervals {
  LIST(struct interval);
};

/* Start with the first member. */
struct bounder {
  struct effects *effects;
  bool heeds_signs; /* otherwise a remainder or a step is taken not to be negative */
  struct map bounds;
};

struct interval exact_interval(struct bounder *bounder, int64_t number);
/* `operation` is + - or *; with any other, the result holds both. */
struct interval combine_intervals(struct bounder *bounder, enum operator_kind operation,
                                  struct interval left, struct interval right);
/* Of an expression in this statement. */
struct interval interval_of(struct bounder *bounder, const struct expression *expression,
                            const struct statement *statement);
/* A callee's interval as its caller sees it. */
struct interval substitute_arguments(struct bounder *bounder, struct interval interval,
                                     const struct intervals *arguments);

/* Whether only its declaration gives a local a value. */
bool is_settled(struct effects *effects, const struct variable *variable);

/* False if it is NULL, or needs a parameter that `argument` does not know. */
bool evaluate_bound(const struct bound *bound,
                    bool (*argument)(const void *context, int position, int64_t *value),
                    const void *context, int64_t *value);

#endif
