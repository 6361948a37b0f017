/* Pure scalar expressions. Equal ones are one object. In code their leaves are locals; once the
 * code is traced, they are what the region was given, the loops' counters, and unknowns. */
#ifndef ANALYZER_LOOPS_TERM_H
#define ANALYZER_LOOPS_TERM_H

#include "analyzer/ir/arithmetic.h"
#include "analyzer/ir/comparisons.h"

enum term_kind {
  TERM_INTEGER, /* a null pointer too */
  TERM_REAL,
  TERM_LOCAL,
  TERM_GIVEN,
  TERM_CONVERT,
  TERM_NEGATE, /* of a real */
  TERM_BINARY, /* a pointer may have a long added to it, in bytes */
  TERM_SELECT,
  TERM_WITHIN,   /* the start of `integer` bytes, which no access through it leaves; 0 lifts that */
  TERM_DECLARED, /* the same, on the word of a parameter's declaration */
  TERM_MOVED,    /* an address, its base, and the base of the memory that stands in for that */

  TERM_COUNTER,   /* how often a loop has come round */
  TERM_INDUCTION, /* a long, as the variable that steps with a counter; `integer` if it may wrap */
  TERM_UNKNOWN, /* between its operands, if it has any; `operator_kind` is set if it has no sign */
  TERM_EXTREME, /* fmin or fmax, by `operator_kind`; the third operand only gives it a range */
  /* Only in code that is no longer traced: */
  TERM_BLEND,     /* a selection that computes both arms */
  TERM_HAS_MASKS, /* whether the instruction set can load and store some lanes of a vector */
};

enum term_trait {
  TRAIT_VARIES = 1,  /* the guard cannot compute it */
  TRAIT_DATA = 2,    /* it depends on an unknown */
  TRAIT_LATE = 4,    /* on one from outside all loops, which a later guard could be given */
  TRAIT_STORAGE = 8, /* on where the region's own memory lies */
};

struct term {
  enum term_kind kind;
  const struct type *type; /* a plain one */
  enum operator_kind operator_kind;
  const struct term *operands[3];
  union {
    int64_t integer;
    double real;
    struct local *local;
    const struct given *given;
    const struct loop *loop;
  };
  bool is_pinned; /* to its branch, out of which the compiler must not move it */
  int id;
  int depth; /* of the innermost loop in which it changes; the outermost is 1 */
  int size;  /* as a tree, up to TERM_SIZE_LIMIT */
  unsigned traits;
  unsigned visit;
};

/* No walk that ignores sharing enters a larger term. */
enum { TERM_SIZE_LIMIT = 1000 };

struct terms {
  LIST(const struct term *);
};

/* Start with the first two members. */
struct algebra {
  struct arena *arena;
  bool wraps_signed;
  struct map terms, ranges, known_ranges;
  int count;
  unsigned visit;
};

/* The shared copy of a leaf, or of an operation that needs no folding. */
const struct term *term_like(struct algebra *algebra, struct term pattern);
const struct term *term_integer(struct algebra *algebra, const struct type *type, int64_t value);
const struct term *term_long(struct algebra *algebra, int64_t value);
const struct term *term_real(struct algebra *algebra, const struct type *type, double value);
const struct term *term_zero(struct algebra *algebra, const struct type *type);
const struct term *term_convert(struct algebra *algebra, const struct type *type,
                                const struct term *value);
const struct term *term_binary(struct algebra *algebra, enum operator_kind kind,
                               const struct term *left, const struct term *right);
/* In long arithmetic, whatever the types of the operands. */
const struct term *term_wide(struct algebra *algebra, enum operator_kind kind,
                             const struct term *left, const struct term *right);
const struct term *term_offset(struct algebra *algebra, const struct term *address, int64_t bytes);
/* An int that is 1 or 0. */
const struct term *term_truth(struct algebra *algebra, const struct term *value);
const struct term *term_not(struct algebra *algebra, const struct term *value);
const struct term *term_select(struct algebra *algebra, const struct term *condition,
                               const struct term *if_true, const struct term *if_false);
/* The same operation on other operands. */
const struct term *term_with(struct algebra *algebra, const struct term *term,
                             const struct term *const operands[3]);

bool is_known(const struct term *term);
bool is_number(const struct term *term, int64_t value);
bool is_binary(const struct term *term, enum operator_kind kind);
bool compares(const struct term *term);
/* Whether its own operation can set a floating-point flag; and be undefined, other than by
 * overflow. */
bool may_raise(const struct term *term);
bool may_trap(const struct term *term);
/* Whether every value of one type is one of the other's. */
bool holds_all(const struct type *wide, const struct type *narrow);
/* Without the conversions around it that keep its value. */
const struct term *without_widening(const struct term *term);
/* Whether arithmetic in this type, narrower than an address, goes round when it overflows. */
bool may_wrap(const struct algebra *algebra, const struct type *type);

bool term_mentions(struct algebra *algebra, const struct term *term, const struct term *leaf);
/* Visits each different leaf once. */
void each_leaf(struct algebra *algebra, const struct term *term,
               void (*visit)(const struct term *leaf, void *context), void *context);

#endif
