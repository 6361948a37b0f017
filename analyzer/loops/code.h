/* A run of statements as plain code: helpers are inlined, scalars are locals, everything else is
 * bytes at an address, and each step does one thing. */
#ifndef ANALYZER_LOOPS_CODE_H
#define ANALYZER_LOOPS_CODE_H

#include "analyzer/effects/effects.h"
#include "analyzer/loops/term.h"

enum given_kind {
  /* What the guard passes: */
  GIVEN_VALUE,
  GIVEN_ADDRESS,
  GIVEN_SIZE, /* of what `levels` stars make of the variable */
  GIVEN_FUNCTION,
  /* What is at `address` when the region starts: */
  GIVEN_CELL,
  GIVEN_TRIP, /* where a slice of a split loop starts or ends */
  /* The region's own memory: */
  GIVEN_SCRATCH,
  GIVEN_STACK,   /* each iteration of `loop` has its own */
  GIVEN_PRIVATE, /* each part of a split loop has its own */
};

/* A value that is fixed while the region runs. */
struct given {
  enum given_kind kind;
  const char *name;
  int number;
  const struct term *term;
  const struct variable *variable;
  int levels;
  const struct term *address;
  const struct range *bytes; /* the offsets that own memory has */
  const struct step *loop;
};

struct givens {
  LIST(struct given *);
};

struct local {
  const char *name;
  int number;
  const struct term *term;
  const struct term *start;      /* its value before the region, or NULL */
  const struct variable *result; /* the guard assigns its last value to this */
  const struct given *cell;      /* it stands for this memory */
  bool is_needed;                /* after the region */
};

struct locals {
  LIST(struct local *);
};

enum step_kind {
  STEP_SET,     /* local = value */
  STEP_LOAD,    /* local = *address */
  STEP_STORE,   /* *address = value */
  STEP_CALL,    /* local, if there is one, = a function of libm's, or else the one at `address` */
  STEP_TOUCH,   /* the user vouches that the calls after it touch `value` bytes at `address` */
  STEP_DECLARE, /* own memory at `address` begins its life */
  STEP_IF,      /* if (value) body else other */
  STEP_LOOP,    /* while (other, value) body */
  STEP_BLOCK,   /* body */
  STEP_LEAVE,   /* goes on after `target`, a loop or a block around it */
};

struct steps {
  LIST(struct step *);
};

/* Where a step comes from. */
struct source_of_step {
  size_t index;                      /* in the run */
  const struct statement *statement; /* the innermost */
  const struct clauses *clauses;     /* the innermost */
  const char *title;
  bool reassociates;
};

struct step {
  enum step_kind kind;
  struct source_of_step source;
  struct place place;
  struct local *local;
  const struct term *address, *value;
  struct steps body, other;
  bool is_speculated; /* the source may not compute all of its value, so signed arithmetic wraps */
  union {
    struct {
      const char *name;          /* as the source spells it, less any subscripts */
      const struct type *record; /* the outermost struct that it is a member of, or NULL */
      int64_t record_offset;
      bool is_read, is_written;
    } memory;
    struct {
      const struct math_function *math;
      const char *name;
      struct terms arguments;
    } call;
    struct {
      int leave_count;
      bool is_written;     /* a loop of the source's, rather than a copy */
      bool is_independent; /* no iteration touches memory that another writes */
    } scope;
    struct step *target;
  };
};

struct code {
  struct algebra algebra;
  struct steps steps;
  struct givens givens;
  struct locals locals;
  struct units relied_on; /* other files whose helpers are in it */
  bool uses_plain_char;
};

struct given *add_given(struct code *code, const struct type *type, struct given given);
struct local *add_local(struct code *code, const char *name, const struct type *type);
struct step *new_step(struct code *code, struct step step);
struct step *append_step(struct code *code, struct steps *steps, struct step step);
bool is_own_memory(const struct given *given);
/* The given that a term is, or NULL. */
const struct given *given_of(const struct term *term);

/* Visits steps, parents first, and stops with true when the visitor answers true. */
typedef bool step_visitor(struct step *step, void *context);
bool any_step(struct step *step, step_visitor *visit, void *context);
bool any_step_in(const struct steps *steps, step_visitor *visit, void *context);
bool has_step(const struct steps *steps, enum step_kind kind);
/* Whether it may go on after something around it, rather than with the next step. */
bool may_leave(struct step *step);
/* Whether `inner` is that step, or lies in it. */
bool holds_step(struct step *step, const struct step *inner);
/* Steps like these, with the same locals. The map leads from each step to its copy. */
struct steps copy_steps(struct code *code, const struct steps *steps, struct map *copies);
/* Whether it calls a function that is not libm's. For any_step(). */
bool calls_abroad(struct step *step, void *unused);
/* Whether it gives this local a value. For any_step(). */
bool assigns(struct step *step, void *local);
/* The leaves of the step's own terms. */
void each_leaf_of_step(struct algebra *algebra, const struct step *step,
                       void (*visit)(const struct term *leaf, void *context), void *context);

#endif
