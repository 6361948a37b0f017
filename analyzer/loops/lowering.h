/* What the files that lower a run share. */
#ifndef ANALYZER_LOOPS_LOWERING_H
#define ANALYZER_LOOPS_LOWERING_H

#include "analyzer/loops/lower.h"

#include <setjmp.h>

/* Where an lvalue is: in a local, or at an address. */
struct home {
  const struct type *type;
  struct local *local;
  const struct term *address;
  const char *name;
  const struct type *record;
  int64_t record_offset;
  bool is_unseen; /* it is new, or a variable of the helper that is being inlined */
};

/* The run's own function, or one call of a helper. */
struct activation {
  struct activation *caller;
  const struct function *function;
  struct map homes;             /* by variable */
  struct map breaks, continues; /* the step to leave, by statement */
  struct step *exit;
  struct home result;
};

/* Counts of the steps so far, which show what an operand has done. */
struct traffic {
  int accesses, stores;
  int helper_accesses, helper_stores; /* of those, the ones that helpers make */
};

struct lowering {
  struct lowering_request request;
  struct code *code;
  struct algebra *algebra;
  struct activation *activation;
  struct map outer_homes; /* by variable: those that outlive the run */
  struct steps *output, prologue;
  const struct step *loop; /* the innermost */
  struct source_of_step source;
  struct place place;
  struct traffic traffic;
  int step_count;
  int64_t stack_size;
  bool trusts_calls;
  const struct variable *copied; /* the last constant that was made anew, or NULL */
  struct refusal *refusal;
  jmp_buf escape;
};

/* lower.c */
PRINTF_LIKE(2) _Noreturn void give_up(struct lowering *lowering, const char *pattern, ...);
_Noreturn void give_up_at(struct lowering *lowering, const struct expression *unmodelled);
void check_options(struct lowering *lowering, const struct function *function);
struct step *emit_step(struct lowering *lowering, struct step step);
void emit_set(struct lowering *lowering, struct local *local, const struct term *value);
struct local *temporary(struct lowering *lowering, const struct term *value);
/* Sends steps to another list, and returns the one to go back to. */
struct steps *divert(struct lowering *lowering, struct steps *output);

/* lower_statements.c */
void emit_statement(struct lowering *lowering, const struct statement *statement);
void lower_body(struct lowering *lowering, const struct statement *body);

/* lower_places.c */
struct home new_home(struct lowering *lowering, const char *name, const struct type *type,
                     bool is_addressed);
struct home declare_variable(struct lowering *lowering, const struct variable *variable);
struct home lower_place(struct lowering *lowering, const struct expression *lvalue);
const struct term *lower_address(struct lowering *lowering, const struct expression *address);
/* The size of what a pointer points to. */
const struct term *pointee_size(struct lowering *lowering, const struct expression *pointer);
/* A parameter's value, with what its declaration says of its length. */
const struct term *as_declared(struct lowering *lowering, const struct variable *parameter,
                               const struct term *value);

/* lower_memory.c */
const struct term *fetch(struct lowering *lowering, struct home home);
void put(struct lowering *lowering, struct home home, const struct term *value);
/* Gives a home of any type the value of an expression, or of an initializer. */
void initialize_home(struct lowering *lowering, struct home home, const struct expression *value);
void copy_object(struct lowering *lowering, struct home target, struct home source);
/* memcpy and memset. */
const struct term *lower_block_call(struct lowering *lowering, const struct expression *call,
                                    bool copies);

/* lower_expressions.c */
/* NULL for an expression that is not a scalar. */
const struct term *lower_value(struct lowering *lowering, const struct expression *expression);
const struct term *lower_scalar(struct lowering *lowering, const struct expression *expression);
const struct term *lower_condition(struct lowering *lowering, const struct expression *expression);
void lower_into(struct lowering *lowering, struct local *local, const struct expression *value);
/* The operands between these counts may be evaluated in either order. */
void check_order(struct lowering *lowering, struct traffic start, struct traffic middle);

/* lower_calls.c */
struct home lower_call(struct lowering *lowering, const struct expression *call);

#endif
