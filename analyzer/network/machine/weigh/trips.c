/* How often a loop runs, from a counter that its test compares. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/machine/weigh/scales.h"

#include <math.h>

struct datum peek_at(struct scales *scales, const struct expression *expression) {
  const struct effort effort = scales->effort;
  const int count = scales->binding_count;
  const struct datum datum = weigh(scales, expression);
  scales->effort = effort;
  scales->binding_count = count;
  return datum;
}

static bool is_counted(struct datum datum) {
  return datum.kind == DATUM_NUMBER || datum.kind == DATUM_POINTER;
}

void move_counter(struct scales *scales, const struct counting *counting, double trips) {
  struct datum datum = counting->start;
  datum.bits += (int64_t)((uint64_t)counting->stride * (uint64_t)trips);
  bind_variable(scales, counting->counter, datum);
}

/* The left side of a comparison, less the right; or the value that is tested. NAN if unknown. */
static double gap_in(struct scales *scales, const struct expression *test,
                     struct counting *counting) {
  const bool compares = test->kind == EXPRESSION_BINARY && is_comparison(test->operator_kind);
  const struct datum left = peek_at(scales, compares ? operand(test, 0) : test);
  const struct datum right = compares ? peek_at(scales, operand(test, 1)) : known_number(0);
  if (is_counted(left) && left.kind == right.kind && left.tag == right.tag)
    return (double)left.bits - (double)right.bits;
  counting->doubt = doubt_in(is_counted(left) ? right : left);
  return NAN;
}

/* The gap is taken to be linear in the counter. */
static void count_by_test(struct scales *scales, const struct expression *test,
                          struct counting *counting) {
  const double gap = gap_in(scales, test, counting);
  const int count = scales->binding_count;
  move_counter(scales, counting, 1);
  const double slope = gap_in(scales, test, counting) - gap, trips = -gap / slope;
  scales->binding_count = count;
  const bool includes_end =
      test->kind == EXPRESSION_BINARY &&
      (test->operator_kind == OPERATOR_AT_MOST || test->operator_kind == OPERATOR_AT_LEAST);
  if (isfinite(trips) && trips < 0x1p62)
    counting->trips = fmax(includes_end ? floor(trips) + 1 : ceil(trips), 0);
}

struct step_search {
  struct scales *scales;
  const struct expression *test;
  struct counting counting;
};

static bool try_step(const struct expression *step, void *context) {
  struct step_search *search = context;
  struct counting *counting = &search->counting;
  if (step->kind != EXPRESSION_ASSIGN || operand(step, 0)->kind != EXPRESSION_VARIABLE ||
      (step->operator_kind != OPERATOR_ADD && step->operator_kind != OPERATOR_SUBTRACT) ||
      !expression_mentions(search->test, operand(step, 0)->variable))
    return false;
  counting->counter = operand(step, 0)->variable;
  counting->start = peek_at(search->scales, operand(step, 0));
  const struct datum next = peek_at(search->scales, step);
  counting->stride = (int64_t)((uint64_t)next.bits - (uint64_t)counting->start.bits);
  counting->doubt = doubt_in(next);
  if (is_counted(next))
    count_by_test(search->scales, search->test, counting);
  return true;
}

/* Of `a && b`, those that either allows. */
struct counting reckon_trips(struct scales *scales, const struct statement *loop,
                             const struct expression *test) {
  struct step_search search = {scales, test, {-1, .doubt = NO_DOUBT}};
  if (test && test->kind == EXPRESSION_AND) {
    const struct counting first = reckon_trips(scales, loop, operand(test, 0));
    return first.trips >= 0 ? first : reckon_trips(scales, loop, operand(test, 1));
  }
  if (test && !(loop->loop.step && any_subexpression(loop->loop.step, try_step, &search)))
    any_expression(loop, try_step, &search);
  return search.counting;
}
