/* How often a loop comes round, from a condition whose sides each move at a steady pace. */
#include "analyzer/loops/tracer.h"

/* No sum of three such numbers overflows. */
static const int64_t FARTHEST = INT64_C(1) << 61;

/* start + step * counter, in longs. */
struct course {
  const struct term *start, *step;
};

struct counting {
  struct algebra *algebra;
  const struct loop *loop;
  struct assumptions assumptions;
  struct {
    LIST(struct limited {
      struct course course;
      const struct range *limits;
    });
  } limited; /* values that are on course only while they stay within limits */
};

static bool find_course(struct counting *counting, const struct term *term, struct course *course);

static bool course_of_binary(struct counting *counting, const struct term *term,
                             struct course *course) {
  struct algebra *algebra = counting->algebra;
  const enum operator_kind kind = term->operator_kind;
  struct course a, b;
  if (kind > OPERATOR_MULTIPLY || !find_course(counting, term->operands[0], &a) ||
      !find_course(counting, term->operands[1], &b))
    return false;
  course->start = term_binary(algebra, kind, a.start, b.start);
  if (kind != OPERATOR_MULTIPLY)
    course->step = term_binary(algebra, kind, a.step, b.step);
  else if (is_number(a.step, 0))
    course->step = term_binary(algebra, kind, a.start, b.step);
  else
    course->step = term_binary(algebra, kind, a.step, b.start);
  return kind != OPERATOR_MULTIPLY || is_number(a.step, 0) || is_number(b.step, 0);
}

static bool find_course(struct counting *counting, const struct term *term, struct course *course) {
  struct algebra *algebra = counting->algebra;
  const struct loop *loop = counting->loop;
  if (term->type->kind == TYPE_REAL || term->size >= TERM_SIZE_LIMIT)
    return false;
  if (term->depth < loop->depth || term == loop->counter) {
    const bool counts = term == loop->counter;
    *course =
        (struct course){counts ? term_long(algebra, 0) : term_convert(algebra, long_type, term),
                        term_long(algebra, counts)};
    return true;
  }
  const struct term *exact = unwrapped(algebra, term, NULL);
  if (exact && find_course(counting, exact, course)) {
    APPEND(algebra->arena, &counting->limited,
           (struct limited){*course, range_of_type(algebra, term->type)});
    return true;
  }
  if (term->kind == TERM_BINARY)
    return !exact && course_of_binary(counting, term, course);
  const bool keeps_value =
      term->kind == TERM_WITHIN || term->kind == TERM_DECLARED || term->kind == TERM_INDUCTION ||
      (term->kind == TERM_CONVERT && !term->type->is_bool &&
       (term->type->size == long_type->size || without_widening(term) != term));
  return !exact && keeps_value && find_course(counting, term->operands[0], course);
}

static const struct term *tidy(struct counting *counting, const struct term *term) {
  return simplified(
      &(struct expansion){counting->algebra, counting->loop->facts, &counting->assumptions, NULL},
      term);
}

static bool require(struct counting *counting, const struct term *value,
                    const struct range *limits) {
  const struct assumption assumption = {range_of(counting->algebra, value, counting->loop->facts),
                                        limits, "a loop's variable wraps, or misses its end"};
  return add_assumption(counting->algebra, &counting->assumptions, assumption,
                        value->traits & TRAIT_DATA);
}

/* The way from LONG_MAX to LONG_MIN would seem short. Where data may reach so far, the trips are
 * never computed, and their range allows for that. */
static bool is_within_reach(struct counting *counting, const struct term *end) {
  return require(counting, end, range_between(counting->algebra, -FARTHEST, FARTHEST)) ||
         end->traits & TRAIT_DATA;
}

/* Goes into a least or a greatest, so that a tile's length is seen to be bounded by its size. */
static const struct term *difference(struct counting *counting, const struct term *end,
                                     const struct term *start) {
  struct algebra *algebra = counting->algebra;
  const struct term *choice = without_widening(end), *test = choice->operands[0];
  if (choice->kind != TERM_SELECT || is_known(choice) || !compares(test) ||
      choice->type == unsigned_long_type || !is_within_reach(counting, choice->operands[1]) ||
      !is_within_reach(counting, choice->operands[2]))
    return tidy(counting, term_wide(algebra, OPERATOR_SUBTRACT, end, start));
  const struct term *arms[2], *sides[2] = {0};
  for (size_t arm = 0; arm < 2; arm++) {
    arms[arm] = difference(counting, choice->operands[1 + arm], start);
    for (size_t side = 0; side < 2; side++)
      sides[side] = test->operands[side] == choice->operands[1 + arm] ? arms[arm] : sides[side];
  }
  if (sides[0] && sides[1])
    test = term_binary(algebra, test->operator_kind, sides[0], sides[1]);
  return term_select(algebra, test, arms[0], arms[1]);
}

/* A value that moves one way stays within limits if it starts and ends within them. */
static bool stays_on_course(struct counting *counting, const struct loop *counted) {
  struct algebra *algebra = counting->algebra;
  const struct term *trips =
      is_number(counted->pace, 1) && !is_known(counted->trips) ? counted->distance : counted->trips;
  EACH (each, counting->limited) {
    const struct term *way = term_binary(algebra, OPERATOR_MULTIPLY, each->course.step, trips);
    const struct term *end = term_binary(algebra, OPERATOR_ADD, each->course.start, way);
    if (!require(counting, each->course.start, each->limits) ||
        !require(counting, tidy(counting, end), each->limits))
      return false;
  }
  return true;
}

static void set_trips(struct algebra *algebra, struct loop *loop, const struct term *distance,
                      const struct term *pace) {
  const struct term *zero = term_long(algebra, 0), *one = term_long(algebra, 1);
  const struct term *padded = term_binary(algebra, OPERATOR_ADD, distance,
                                          term_binary(algebra, OPERATOR_SUBTRACT, pace, one));
  loop->pace = pace;
  loop->distance = distance;
  loop->trips = term_select(algebra, term_binary(algebra, OPERATOR_GREATER, distance, zero),
                            term_binary(algebra, OPERATOR_DIVIDE, padded, pace), zero);
}

/* The loop goes on while `low` is below `high`. */
static bool count_approach(struct counting *counting, struct loop *counted, struct course low,
                           struct course high, enum operator_kind kind) {
  struct algebra *algebra = counting->algebra;
  const struct term *one = term_long(algebra, 1);
  const struct term *pace = term_binary(algebra, OPERATOR_SUBTRACT, low.step, high.step);
  const struct term *start = kind == OPERATOR_AT_MOST
                                 ? term_binary(algebra, OPERATOR_SUBTRACT, low.start, one)
                                 : low.start;
  const struct term *distance = difference(counting, high.start, start);
  if (!require(counting, pace, range_between(algebra, 1, FARTHEST)) ||
      !is_within_reach(counting, low.start) || !is_within_reach(counting, high.start))
    return false;
  if (kind == OPERATOR_UNEQUAL &&
      (!require(counting, distance, range_between(algebra, 0, INT64_MAX)) ||
       (pace != one && !require(counting, term_binary(algebra, OPERATOR_REMAINDER, distance, pace),
                                range_between(algebra, 0, 0)))))
    return false;
  set_trips(algebra, counted, distance, pace);
  return stays_on_course(counting, counted);
}

static bool count_comparison(struct counting *counting, struct loop *counted,
                             const struct term *condition) {
  struct algebra *algebra = counting->algebra;
  struct course sides[2];
  counting->limited.count = 0;
  if (!compares(condition) || condition->operator_kind == OPERATOR_EQUAL ||
      !find_course(counting, condition->operands[0], &sides[0]) ||
      !find_course(counting, condition->operands[1], &sides[1]))
    return false;
  const enum operator_kind kind = condition->operator_kind;
  for (size_t side = 0; side < 2; side++)
    if (condition->operands[0]->type == unsigned_long_type && kind != OPERATOR_UNEQUAL)
      APPEND(algebra->arena, &counting->limited,
             (struct limited){sides[side], range_between(algebra, 0, INT64_MAX)});
  const struct term *pace = term_binary(algebra, OPERATOR_SUBTRACT, sides[0].step, sides[1].step);
  const bool falls = kind == OPERATOR_UNEQUAL
                         ? pace->kind == TERM_INTEGER && pace->integer < 0
                         : kind == OPERATOR_GREATER || kind == OPERATOR_AT_LEAST;
  return count_approach(counting, counted, sides[falls], sides[!falls],
                        falls ? mirrored(kind) : kind);
}

/* Of two limits that are approached at one pace, as in `i < start + 32 && i < n`, the nearer ends
 * the loop. One that is tested with != need not be ahead, so it is not counted. */
static bool count_condition(struct counting *counting, struct loop *counted,
                            const struct term *condition) {
  struct algebra *algebra = counting->algebra;
  if (condition->kind != TERM_SELECT)
    return count_comparison(counting, counted, condition);
  if (!is_number(condition->operands[2], 0) || condition->size >= TERM_SIZE_LIMIT)
    return false;
  struct loop limits[] = {*counted, *counted};
  for (size_t index = 0; index < COUNT(limits); index++)
    if (is_binary(condition->operands[index], OPERATOR_UNEQUAL) ||
        !count_condition(counting, &limits[index], condition->operands[index]))
      return false;
  const struct term *first = limits[0].distance, *second = limits[1].distance;
  const struct term *is_nearer = term_binary(algebra, OPERATOR_LESS, first, second);
  set_trips(algebra, counted, term_select(algebra, is_nearer, first, second), limits[0].pace);
  return limits[0].pace == limits[1].pace;
}

void count_trips(struct tracer *tracer, struct loop *loop, const struct term *condition) {
  struct counting counting = {.algebra = tracer->algebra, .loop = loop};
  struct loop counted = *loop;
  if (!count_condition(&counting, &counted, condition))
    return;
  *loop = counted;
  EACH (assumption, counting.assumptions)
    add_assumption(tracer->algebra, &tracer->trace->assumptions, *assumption, false);
}

bool assume_it_runs(struct algebra *algebra, struct assumptions *assumptions,
                    const struct loop *loop) {
  const struct assumption runs = {range_of(algebra, loop->trips, NULL),
                                  range_between(algebra, 1, INT64_MAX), "a loop has no iterations"};
  return add_assumption(algebra, assumptions, runs, false);
}
