/* <weft/ranges.h> against the operations on members, near zero and near the ends of the types. */
#include "tests/runtime/support.h"

#include <limits.h>
#include <weft/ranges.h>

enum { TRIALS = 20000, MEMBERS = 8 };

static long wrapping_sum(long first, long second) {
  return (long)((unsigned long)first + (unsigned long)second);
}

static long wrapping_product(long first, long second) {
  return (long)((unsigned long)first * (unsigned long)second);
}

static long random_number(void) {
  static const long centres[] = {LONG_MIN, -(1L << 62), INT_MIN,    62,       255,
                                 INT_MAX,  UINT_MAX,    3037000500, 1L << 62, LONG_MAX};
  return wrapping_sum(random_below(2) ? RANDOM_ITEM(centres) : 0, random_within(-9, 9));
}

static struct weft_range random_range(void) {
  const long low = random_number();
  const long high = random_below(3) ? wrapping_sum(low, random_within(-1, 5)) : random_number();
  return (struct weft_range){low, high};
}

/* Covers a short range, and both ends and the middle of a long one. */
static long member(struct weft_range range, int index) {
  const long choices[MEMBERS] = {range.low,
                                 wrapping_sum(range.low, 1),
                                 wrapping_sum(range.low, 2),
                                 wrapping_sum(range.high, -2),
                                 wrapping_sum(range.high, -1),
                                 range.high,
                                 random_within(-2, 2),
                                 random_number()};
  return weft_greatest(range.low, weft_least(choices[index], range.high));
}

static bool holds(struct weft_range range, long value) {
  return range.low <= value && value <= range.high;
}

/* Each gives the result for two members, if `condition` says that there is one. */
// clang-format off
#define EACH_OPERATION(macro)                                                                      \
  macro(add, true, wrapping_sum(a, b))                                                             \
  macro(subtract, true, wrapping_sum(a, wrapping_product(b, -1)))                                  \
  macro(multiply, true, wrapping_product(a, b))                                                    \
  macro(divide, b != 0 && (a != LONG_MIN || b != -1), a / b)                                       \
  macro(remainder, b != 0 && (a != LONG_MIN || b != -1), a % b)                                    \
  macro(shift_left, b >= 0 && b < 64, (long)((unsigned long)a << b))                               \
  macro(shift_right, b >= 0 && b < 64, a >> b)                                                     \
  macro(and, true, a & b)                                                                          \
  macro(bits, true, random_below(2) ? a | b : a ^ b)                                               \
  macro(meet, a == b, a)                                                                           \
  macro(given, true, a)                                                                         \
  macro(at_most, a <= b, a)                                                                        \
  macro(at_least, a >= b, a)                                                                       \
  macro(unequal, a != b, a)                                                                        \
  macro(less, a < b, a)                                                                            \
  macro(greater, a > b, a)
// clang-format on
#define DEFINE_OPERATION(name, condition, value)                                                   \
  static struct weft_range exact_##name(long a, long b) {                                          \
    (void)b;                                                                                       \
    return (condition) ? weft_only(value) : WEFT_NONE;                                             \
  }
#define LIST_OPERATION(name, condition, value) {#name, weft_range_##name, exact_##name},

EACH_OPERATION(DEFINE_OPERATION)

static const struct operation {
  const char *name;
  struct weft_range (*on_ranges)(struct weft_range, struct weft_range);
  struct weft_range (*on_members)(long, long);
} operations[] = {EACH_OPERATION(LIST_OPERATION)};

static void check_operation(const struct operation *operation, struct weft_range a,
                            struct weft_range b) {
  DESCRIBE("%s %ld..%ld %ld..%ld", operation->name, a.low, a.high, b.low, b.high);
  const struct weft_range result = operation->on_ranges(a, b);
  if (weft_is_empty(a) || weft_is_empty(b)) {
    CHECK(weft_is_empty(result));
    return;
  }
  for (int pair = 0; pair < MEMBERS * MEMBERS; pair++)
    CHECK(weft_lies_in(operation->on_members(member(a, pair / MEMBERS), member(b, pair % MEMBERS)),
                       result));
}

static void test_results_hold_every_value(void) {
  for (size_t index = 0; index < COUNT(operations); index++)
    for (int trial = 0; trial < TRIALS; trial++)
      check_operation(&operations[index], random_range(), random_range());
}

static void test_small_numbers_are_exact(void) {
  for (const struct operation *each = operations; each < operations + COUNT(operations); each++) {
    for (long a = -20; a <= 20 && each->on_ranges != weft_range_bits; a++) {
      for (long b = 1; b <= 20; b++) {
        DESCRIBE("%s %ld %ld", each->name, a, b);
        CHECK(weft_lies_in(each->on_ranges(weft_only(a), weft_only(b)), each->on_members(a, b)));
      }
    }
  }
}

static void test_joins_and_conversions(void) {
  for (int trial = 0; trial < TRIALS; trial++) {
    const struct weft_range a = random_range(), b = random_range();
    CHECK(weft_lies_in(a, weft_range_join(a, b)) && weft_lies_in(b, weft_range_join(a, b)));
    for (int index = 0; index < MEMBERS && !weft_is_empty(a); index++) {
      const long value = member(a, index);
      CHECK(holds(weft_range_wrap(a, (struct weft_range){0, UCHAR_MAX}), (unsigned char)value));
      CHECK(holds(weft_range_wrap(a, (struct weft_range){INT_MIN, INT_MAX}), (int)value));
    }
  }
}

static bool sums_to(const struct weft_multiples *terms, size_t count, long sum,
                    struct weft_range goal) {
  if (count == 0)
    return holds(goal, sum);
  for (int index = 0; index < MEMBERS && !weft_is_empty(terms->factors); index++) {
    const long term = wrapping_product(terms->stride, member(terms->factors, index));
    if (sums_to(terms + 1, count - 1, wrapping_sum(sum, term), goal))
      return true;
  }
  return false;
}

static struct weft_range short_range(int reach) {
  const long low = random_within(-reach, reach);
  return (struct weft_range){low, low + random_within(-1, 4)};
}

static void test_small_sums_are_exact(void) {
  for (int trial = 0; trial < TRIALS; trial++) {
    struct weft_multiples terms[3];
    const size_t count = random_below(COUNT(terms) + 1);
    for (size_t index = 0; index < count; index++)
      terms[index] = (struct weft_multiples){random_within(-20, 20), short_range(4)};
    const struct weft_range goal = short_range(50);
    DESCRIBE("trial %d", trial);
    CHECK(weft_may_sum_to(terms, count, goal) == sums_to(terms, count, 0, goal));
  }
}

static void test_no_sum_is_missed(void) {
  for (int trial = 0; trial < 10 * TRIALS; trial++) {
    struct weft_multiples terms[WEFT_MULTIPLES_LIMIT + 4];
    const size_t count = random_below(random_below(4) ? 4 : COUNT(terms) + 1);
    const bool is_tame = random_below(2);
    long sum = 0;
    for (size_t index = 0; index < count; index++) {
      const long stride = is_tame ? random_within(-999, 999) : random_number();
      const long factor = is_tame ? random_within(-99, 99) : random_number();
      const struct weft_range others = is_tame ? short_range(99) : random_range();
      terms[index] = (struct weft_multiples){stride, weft_range_join(weft_only(factor), others)};
      sum = wrapping_sum(sum, wrapping_product(stride, factor));
    }
    DESCRIBE("trial %d", trial);
    const struct weft_range more = random_below(4) ? WEFT_NONE : random_range();
    CHECK(weft_may_sum_to(terms, count, weft_range_join(weft_only(sum), more)));
  }
}

int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(results_hold_every_value), TEST(small_numbers_are_exact), TEST(joins_and_conversions),
      TEST(small_sums_are_exact),     TEST(no_sum_is_missed),
  };
  return run_tests(tests, COUNT(tests), argc, argv);
}
