/* Arithmetic on ranges of integers. A guard bounds a region's addresses with it once the sizes are
 * known, and Weft does the same beforehand where they are constant.
 *
 * Each result holds every value that the operation can give, modulo 2^64, on members of its
 * operands. It is exact if each operand is one number. An empty operand gives an empty result. */
#ifndef WEFT_RANGES_H
#define WEFT_RANGES_H

#include <stdbool.h>
#include <stddef.h>

/* Both ends belong to it. It is empty if `low` is above `high`. */
struct weft_range {
  long low, high;
};

#define WEFT_ALL ((struct weft_range){-__LONG_MAX__ - 1, __LONG_MAX__})
#define WEFT_NONE ((struct weft_range){1, 0})

static inline struct weft_range weft_only(long value) {
  return (struct weft_range){value, value};
}

static inline bool weft_is_empty(struct weft_range range) {
  return range.low > range.high;
}

static inline long weft_least(long first, long second) {
  return first < second ? first : second;
}

static inline long weft_greatest(long first, long second) {
  return first > second ? first : second;
}

static inline bool weft_lies_in(struct weft_range inner, struct weft_range outer) {
  return weft_is_empty(inner) || (outer.low <= inner.low && inner.high <= outer.high);
}

/* ---- Sets ---- */

static inline struct weft_range weft_range_join(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b))
    return weft_is_empty(a) ? b : a;
  return (struct weft_range){weft_least(a.low, b.low), weft_greatest(a.high, b.high)};
}

static inline struct weft_range weft_range_meet(struct weft_range a, struct weft_range b) {
  return (struct weft_range){weft_greatest(a.low, b.low), weft_least(a.high, b.high)};
}

/* After a conversion to the type whose values are `type`. */
static inline struct weft_range weft_range_wrap(struct weft_range a, struct weft_range type) {
  return weft_lies_in(a, type) ? a : type;
}

/* `a` if it lies in `b`; otherwise nothing is known. */
static inline struct weft_range weft_range_if_in(struct weft_range a, struct weft_range b) {
  return weft_lies_in(a, b) ? a : WEFT_ALL;
}

/* `a`, unless `b` is empty. */
static inline struct weft_range weft_range_given(struct weft_range a, struct weft_range b) {
  return weft_is_empty(b) ? b : a;
}

/* ---- The members of `a` that compare in some way with a member of `b` ---- */

static inline struct weft_range weft_range_at_most(struct weft_range a, struct weft_range b) {
  return weft_range_given((struct weft_range){a.low, weft_least(a.high, b.high)}, b);
}

static inline struct weft_range weft_range_at_least(struct weft_range a, struct weft_range b) {
  return weft_range_given((struct weft_range){weft_greatest(a.low, b.low), a.high}, b);
}

static inline struct weft_range weft_range_unequal(struct weft_range a, struct weft_range b) {
  if (b.low != b.high || weft_is_empty(a))
    return weft_range_given(a, b);
  if (a.low == a.high)
    return a.low == b.low ? WEFT_NONE : a;
  return (struct weft_range){a.low + (a.low == b.low), a.high - (a.high == b.low)};
}

static inline struct weft_range weft_range_less(struct weft_range a, struct weft_range b) {
  return weft_range_unequal(weft_range_at_most(a, b), weft_only(b.high));
}

static inline struct weft_range weft_range_greater(struct weft_range a, struct weft_range b) {
  return weft_range_unequal(weft_range_at_least(a, b), weft_only(b.low));
}

/* An unsigned long above 2^63 counts as negative here, so comparisons and divisions of that type
 * are followed only where no operand can be so large. Otherwise nothing is known of `a`. */
static inline struct weft_range weft_range_if_natural(struct weft_range a, struct weft_range b) {
  return b.low >= 0 ? a : WEFT_ALL;
}

/* ---- Arithmetic ---- */

static inline struct weft_range weft_range_add(struct weft_range a, struct weft_range b) {
  struct weft_range sum;
  if (weft_is_empty(a) || weft_is_empty(b))
    return WEFT_NONE;
  return __builtin_add_overflow(a.low, b.low, &sum.low) ||
                 __builtin_add_overflow(a.high, b.high, &sum.high)
             ? WEFT_ALL
             : sum;
}

static inline struct weft_range weft_range_multiply(struct weft_range a, struct weft_range b) {
  struct weft_range all = WEFT_NONE;
  for (int corner = 0; corner < 4 && !weft_is_empty(a) && !weft_is_empty(b); corner++) {
    long product;
    if (__builtin_mul_overflow(corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, &product))
      return WEFT_ALL;
    all = weft_range_join(all, weft_only(product));
  }
  return all;
}

static inline struct weft_range weft_range_subtract(struct weft_range a, struct weft_range b) {
  return weft_range_add(a, weft_range_multiply(b, weft_only(-1)));
}

/* Only positive divisors are followed. */
static inline struct weft_range weft_range_divide(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b) || b.low <= 0)
    return weft_range_given(weft_range_given(WEFT_ALL, a), b);
  return (struct weft_range){weft_least(a.low / b.low, a.low / b.high),
                             weft_greatest(a.high / b.low, a.high / b.high)};
}

static inline struct weft_range weft_range_remainder(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b) || b.low <= 0)
    return weft_range_given(weft_range_given(WEFT_ALL, a), b);
  if (b.low == b.high && a.low / b.low == a.high / b.low)
    return (struct weft_range){a.low % b.low, a.high % b.low};
  return (struct weft_range){a.low < 0 ? weft_greatest(a.low, 1 - b.high) : 0,
                             a.high > 0 ? weft_least(a.high, b.high - 1) : 0};
}

static inline struct weft_range weft_range_shift_left(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(b) || b.low < 0 || b.high > 62)
    return weft_range_given(weft_range_given(WEFT_ALL, a), b);
  return weft_range_multiply(a, (struct weft_range){1L << b.low, 1L << b.high});
}

static inline struct weft_range weft_range_shift_right(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b) || b.low < 0 || b.high > 63)
    return weft_range_given(weft_range_given(WEFT_ALL, a), b);
  return (struct weft_range){weft_least(a.low >> b.low, a.low >> b.high),
                             weft_greatest(a.high >> b.low, a.high >> b.high)};
}

static inline struct weft_range weft_range_and(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b))
    return WEFT_NONE;
  if (a.low == a.high && b.low == b.high)
    return weft_only(a.low & b.low);
  const struct weft_range under_a = weft_range_if_natural((struct weft_range){0, a.high}, a);
  return weft_range_meet(under_a, weft_range_if_natural((struct weft_range){0, b.high}, b));
}

/* For inclusive and exclusive or, which are not exact. */
static inline struct weft_range weft_range_bits(struct weft_range a, struct weft_range b) {
  if (weft_is_empty(a) || weft_is_empty(b) || a.low < 0 || b.low < 0)
    return weft_range_given(weft_range_given(WEFT_ALL, a), b);
  const unsigned long highest = (unsigned long)(a.high | b.high | 1);
  return (struct weft_range){0, (long)(~0UL >> __builtin_clzl(highest))};
}

/* ---- Strided sets ---- */

/* The multiples of `stride` by the numbers in `factors`. */
struct weft_multiples {
  long stride;
  struct weft_range factors;
};

enum { WEFT_MULTIPLES_LIMIT = 16, WEFT_SEARCH_LIMIT = 256 };

/* Strides fall along the list, so few factors of the first leave a goal that the rest can reach. */
static inline bool weft_search_sum(const struct weft_multiples *terms, size_t count,
                                   struct weft_range goal, int *budget) {
  if (!count)
    return goal.low <= 0 && 0 <= goal.high;
  struct weft_range wanted = goal;
  for (size_t index = 1; index < count; index++)
    wanted = weft_range_subtract(
        wanted, weft_range_multiply(weft_only(terms[index].stride), terms[index].factors));
  if (!weft_lies_in(wanted, (struct weft_range){-(1L << 62), 1L << 62}))
    return true;
  const long stride = terms->stride;
  const struct weft_range tried = weft_range_meet(
      terms->factors, (struct weft_range){wanted.low / stride + (wanted.low % stride > 0),
                                          wanted.high / stride - (wanted.high % stride < 0)});
  for (long factor = tried.low; factor <= tried.high; factor++)
    if (--*budget < 0 ||
        weft_search_sum(terms + 1, count - 1, weft_range_subtract(goal, weft_only(factor * stride)),
                        budget))
      return true;
  return false;
}

/* False only if no sum of one member from each of `terms` lies in `goal`. */
static inline bool weft_may_sum_to(const struct weft_multiples *terms, size_t count,
                                   struct weft_range goal) {
  struct weft_multiples sorted[WEFT_MULTIPLES_LIMIT];
  size_t kept = 0;
  for (size_t index = 0; index < count; index++) {
    struct weft_multiples term = terms[index];
    if (weft_is_empty(term.factors))
      return false;
    if (term.stride == WEFT_ALL.low || kept == WEFT_MULTIPLES_LIMIT)
      return true;
    if (term.stride < 0)
      term = (struct weft_multiples){-term.stride, weft_range_subtract(weft_only(0), term.factors)};
    size_t place = 0;
    while (place < kept && sorted[place].stride > term.stride)
      place++;
    if (place < kept && sorted[place].stride == term.stride) {
      sorted[place].factors = weft_range_add(sorted[place].factors, term.factors);
    } else if (term.stride) {
      __builtin_memmove(&sorted[place + 1], &sorted[place], (kept++ - place) * sizeof term);
      sorted[place] = term;
    }
  }
  int budget = WEFT_SEARCH_LIMIT;
  /* A sum so large that it wraps could come to anything. */
  struct weft_range all = goal;
  for (size_t index = 0; index < kept; index++)
    all = weft_range_subtract(
        all, weft_range_multiply(weft_only(sorted[index].stride), sorted[index].factors));
  return !weft_lies_in(all, (struct weft_range){-(1L << 62), 1L << 62}) ||
         weft_search_sum(sorted, kept, goal, &budget);
}

#endif
