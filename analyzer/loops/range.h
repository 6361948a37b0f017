/* Bounds on terms. A range is a small program over <weft/ranges.h> that the guard runs once the
 * sizes are known. Weft runs it too: for any sizes at all, and for typical ones. */
#ifndef ANALYZER_LOOPS_RANGE_H
#define ANALYZER_LOOPS_RANGE_H

#include "analyzer/loops/term.h"

#include <weft/ranges.h>

struct range_operation {
  const char *name;
  struct weft_range (*apply)(struct weft_range a, struct weft_range b);
};

#define RANGE_OPERATION(suffix)                                                                    \
  (struct range_operation) {                                                                       \
    "weft_range_" #suffix, weft_range_##suffix                                                     \
  }
#define RANGE(algebra, suffix, a, b) range_apply(algebra, RANGE_OPERATION(suffix), a, b)

struct range {
  enum { RANGE_FIXED, RANGE_OF_KNOWN_TERM, RANGE_COMPUTED } kind;
  const struct term *term;
  struct range_operation operation;
  const struct range *operands[2];
  struct weft_range sure, typical;
};

const struct range *range_between(struct algebra *algebra, int64_t low, int64_t high);
const struct range *range_apply(struct algebra *algebra, struct range_operation operation,
                                const struct range *a, const struct range *b);
/* From the least of one range to the greatest of another. */
const struct range *range_spanning(struct algebra *algebra, const struct range *low,
                                   const struct range *high);
const struct range *range_of_type(struct algebra *algebra, const struct type *type);

/* The conditions under which a step runs, the latest first. NULL is none. */
struct facts {
  const struct facts *earlier;
  const struct term *condition;
  bool holds;
  int choice_count; /* of those that come from terms, and not from steps */
  struct {
    LIST(struct known_bound {
      const struct term *subject, *limit;
      enum operator_kind comparison;
      bool is_unsigned;          /* the comparison took negative values for large ones */
      const struct range *shift; /* NULL, or to be added to the limit, which it might overflow */
    });
  } bounds;
};

const struct facts *add_fact(struct algebra *algebra, const struct facts *facts,
                             const struct term *condition, bool holds);

bool is_never_nan(const struct term *term);

/* A real's range is of the whole numbers around it, and holds unless it is a NaN. */
const struct range *range_of(struct algebra *algebra, const struct term *term,
                             const struct facts *facts);

/* For a term that may wrap: a long that equals it as long as that fits its type. Otherwise NULL. */
const struct term *unwrapped(struct algebra *algebra, const struct term *term,
                             const struct facts *facts);

/* Something that the guard must test. */
struct assumption {
  const struct range *inner, *outer; /* the first lies in the second, which is exact */
  const char *failure;
};

struct assumptions {
  LIST(struct assumption);
};

/* False, and nothing is added, if it is unlikely to hold: a bound on data is often far too wide. */
bool add_assumption(struct algebra *algebra, struct assumptions *assumptions,
                    struct assumption assumption, bool needs_typical);

#endif
