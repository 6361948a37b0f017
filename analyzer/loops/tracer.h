/* What the files that make a trace share. */
#ifndef ANALYZER_LOOPS_TRACER_H
#define ANALYZER_LOOPS_TRACER_H

#include "analyzer/loops/trace.h"

struct path {
  const struct term **values; /* by local; NULL where there is none, or it is not needed */
  const struct facts *facts;
  const struct step *target; /* that it has left for, or NULL while it goes on */
};

struct tracer {
  struct trace *trace;
  struct algebra *algebra;
  struct path path;
  struct {
    LIST(struct path);
  } departed; /* paths that wait for their targets to end */
  struct {
    LIST(const struct term **);
  } spare_values;
  struct loop *loop;
  size_t top;
  int branch_depth;
  bool is_in_head;
  int64_t epoch;       /* memory is the same while this is */
  struct map values;   /* of the loads and calls so far */
  struct map computed; /* the facts under which a value last was */
  struct map rows;     /* the read that gave it, by pointer */
  int64_t unknown_count, work;
};

/* trace.c */
const struct term *evaluate_term(struct tracer *tracer, const struct term *term);
const struct term *new_unknown(struct tracer *tracer, const struct type *type);
/* One that lies between two values. */
const struct term *new_bounded(struct tracer *tracer, const struct term *low,
                               const struct term *high);
/* A real without a sign, so not -0 either. */
const struct term *new_magnitude(struct tracer *tracer, const struct type *type);
const struct term *extreme_of(struct tracer *tracer, enum operator_kind kind,
                              const struct term *first, const struct term *second);
void add_sink(struct tracer *tracer, const struct term *value, const struct step *step);
/* The conditions that lead here decide about an effect. */
void sink_conditions(struct tracer *tracer);
/* Computing this may trap or raise a flag, which is an effect unless the path has done so. */
void sink_unless_computed(struct tracer *tracer, const struct term *value);
struct path copy_path(struct tracer *tracer, struct path path);
void drop_path(struct tracer *tracer, struct path path);
void trace_steps(struct tracer *tracer, const struct steps *steps);

/* accesses.c */
void trace_access(struct tracer *tracer, struct step *step);

/* iterations.c */
void trace_loop(struct tracer *tracer, struct step *step);

/* trips.c: fills in the trips, if the condition of the loop counts them. */
void count_trips(struct tracer *tracer, struct loop *loop, const struct term *condition);

/* carried.c */
/* What `value` combines with `start` by an operation, as a long or a real; NULL if it does more. */
const struct term *operand_combined(struct algebra *algebra, const struct term *value,
                                    const struct term *start, enum operator_kind operation,
                                    bool *may_wrap);
void classify_carried(struct tracer *tracer, struct loop *loop);
/* Gives the carried locals their values after the last iteration. */
void summarize_carried(struct tracer *tracer, const struct loop *loop);

#endif
