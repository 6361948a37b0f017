/* Plain code, run once on symbols: what each access touches, how often each loop comes round, and
 * what its locals carry from one iteration to the next. */
#ifndef ANALYZER_LOOPS_TRACE_H
#define ANALYZER_LOOPS_TRACE_H

#include "analyzer/loops/liveness.h"
#include "analyzer/loops/polynomial.h"

enum carrying {
  CARRIES_DEPENDENCE,
  CARRIES_STEPS,     /* it grows by `step` */
  CARRIES_LAST,      /* no iteration reads what another left */
  CARRIES_TOTAL,     /* iterations only combine something with it; < is fmin, > fmax */
  CARRIES_BEST,      /* it takes any value that compares with it by `operation` */
  CARRIES_COMPANION, /* it changes just when `leader` does */
};

/* A local that a loop assigns, and whose value at its head may be needed. */
struct carried {
  struct local *local;
  enum carrying kind;
  enum operator_kind operation;
  const struct term *step;
  const struct carried *leader;
  bool may_wrap;   /* of steps */
  bool is_negated; /* of a best real: it also takes a value if either is a NaN */
  bool is_exposed;
  const struct term *entry, *head, *end; /* its values */
  struct terms feeds;                    /* what a total or a best is made from */
  const char *obstacle;                  /* more about a dependence, or NULL */
};

struct span_of_list {
  size_t begin, end;
};

struct loop {
  struct step *step;
  const struct loop *parent;
  int depth;
  const struct facts *facts;
  const struct term *counter;
  /* NULL if it is not counted; else at most this many, and just so many unless it stops early. */
  const struct term *trips;
  const struct term
      *distance; /* which the iterations cover, `pace` at a time; it may be negative */
  const struct term *pace;
  bool stops_early;
  struct {
    LIST(struct carried);
  } carried;
  struct span_of_list accesses, sinks;
};

/* Bytes at an offset from a base. */
struct based_bytes {
  const struct term *base; /* a known address; NULL if there is none */
  const struct term *offset;
  int64_t size;
  const struct range *bytes;
};

struct memory_access {
  struct step *step;
  const struct loop *loop; /* the innermost */
  const struct facts *facts;
  size_t top; /* which of the code's own steps holds it */
  struct based_bytes at;
  /* If the address comes from a table of rows: the read of that. The base is then the table's. */
  const struct memory_access *row;
  const struct term *array;  /* the known offset of the array that it stays in, or NULL */
  const struct term *loaded; /* what a load gives; what a store only adds to, if it does */
  bool is_written, is_read;
  bool is_sure;      /* it happens in the first iteration of the loops around it */
  bool is_in_head;   /* of its loop */
  bool is_unbounded; /* data decides where, and nothing says how far */
};

struct memory_accesses {
  LIST(struct memory_access *);
};

/* A value that has an effect, or that goes where the trace does not follow. */
struct sink {
  const struct term *value;
  const struct step *step;
};

struct binding {
  struct local *local;
  const struct term *value;
};

struct bindings {
  LIST(struct binding);
};

struct trace {
  struct code *code;
  struct liveness liveness;
  struct map loops; /* by step */
  struct memory_accesses accesses;
  struct {
    LIST(struct sink);
  } sinks;
  struct assumptions assumptions;
  struct bindings *outputs; /* for each of the code's own steps: what it assigns that is live */
};

/* NULL if the loops are nested too deep. */
struct trace *trace_code(struct code *code);
const struct loop *loop_of(const struct trace *trace, const struct step *step);
struct memory_accesses accesses_in(const struct trace *trace, const struct loop *loop);
struct polynomial expanded_offset(struct algebra *algebra, const struct memory_access *access,
                                  struct assumptions *assumptions);
/* Whether its offset is a multiple of its size. */
bool is_aligned(struct algebra *algebra, const struct memory_access *access,
                struct assumptions *assumptions);
/* The loop directly inside `outer`, which may be NULL, that holds an access; or NULL. */
const struct loop *nest_of(const struct loop *outer, const struct memory_access *access);
/* Of a loop with known trips. False if it never does. */
bool assume_it_runs(struct algebra *algebra, struct assumptions *assumptions,
                    const struct loop *loop);
/* Whether its bytes are there, even in an iteration in which the source does not touch them. */
bool lies_in_variable(struct algebra *algebra, const struct memory_access *access);
/* Whether a value has an effect in a loop, other than through one step, which may be NULL. */
bool reaches_sink(const struct trace *trace, const struct loop *loop, const struct term *value,
                  const struct step *except);
/* The value of a local that steps, after so many iterations. */
const struct term *stepped_value(struct algebra *algebra, const struct term *start,
                                 const struct term *step, const struct term *count);

#endif
