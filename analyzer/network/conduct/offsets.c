#include "analyzer/network/conduct/offsets.h"

#include "analyzer/base/numbers.h"

#include <stdlib.h>

/* Those that say nothing are all alike, so that a search for leads comes to an end. */
static struct stripes stripes_of(int64_t period, struct interval phase) {
  return period && phase.low && phase.high ? (struct stripes){period, phase} : (struct stripes){0};
}

struct byte_offsets indexed_offsets(struct bounder *bounder, struct interval index,
                                    int64_t stride) {
  const bool is_fixed = index.low && index.low == index.high && index.low->kind == BOUND_NUMBER;
  const struct stripes stripes =
      stripes_of(is_fixed ? 0 : labs(stride), exact_interval(bounder, 0));
  return (struct byte_offsets){
      combine_intervals(bounder, OPERATOR_MULTIPLY, index, exact_interval(bounder, stride)),
      {stripes, stripes}};
}

/* What is left of the offsets once multiples of the period are taken away. */
static struct interval phase_in(const struct byte_offsets *offsets, enum stripe_kind kind,
                                int64_t period) {
  const struct stripes own = offsets->stripes[kind];
  return period && own.period && own.period % period == 0 ? own.phase : offsets->bytes;
}

struct byte_offsets added_offsets(struct bounder *bounder, struct byte_offsets left,
                                  struct byte_offsets right) {
  struct byte_offsets sum = {.bytes =
                                 combine_intervals(bounder, OPERATOR_ADD, left.bytes, right.bytes)};
  for (enum stripe_kind kind = 0; kind < STRIPE_KINDS; kind++) {
    const int64_t first = left.stripes[kind].period, second = right.stripes[kind].period;
    const int64_t period =
        kind == STRIPES_WIDEST ? greater(first, second) : (int64_t)common_divisor(first, second);
    if (period)
      sum.stripes[kind] =
          stripes_of(period, combine_intervals(bounder, OPERATOR_ADD, phase_in(&left, kind, period),
                                               phase_in(&right, kind, period)));
  }
  return sum;
}

struct byte_offsets offsets_in_caller(struct bounder *bounder, struct byte_offsets offsets,
                                      const struct intervals *arguments) {
  offsets.bytes = substitute_arguments(bounder, offsets.bytes, arguments);
  for (struct stripes *each = offsets.stripes; each < offsets.stripes + STRIPE_KINDS; each++)
    *each = stripes_of(each->period, substitute_arguments(bounder, each->phase, arguments));
  return offsets;
}
