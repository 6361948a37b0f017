/* The partial evaluator. It runs statements on what is known, inlining calls and unrolling loops,
 * and leaves the rest as a residual program. It knows only C: a client supplies intrinsics. */
#ifndef ANALYZER_EVAL_EVALUATE_H
#define ANALYZER_EVAL_EVALUATE_H

#include "analyzer/effects/flow.h"
#include "analyzer/eval/run.h"
#include "analyzer/ir/residual.h"

enum object_kind {
  OBJECT_LOCAL,    /* a variable that begins its life in the run */
  OBJECT_CONSTANT, /* a variable that always has its initial value */
  OBJECT_ROOT,     /* a variable from before the run, which the guard can name */
  OBJECT_OUTSIDE,  /* whatever a pointer from before the run points to */
  OBJECT_FUNCTION,
  OBJECT_CLIENT, /* made by an intrinsic; C code may only read it */
};

struct object {
  enum object_kind kind;
  const char *name;
  const struct type *type;
  const struct variable *variable; /* for outside memory, the root that leads to it */
  const struct function *function;
  struct node *address; /* NULL if it has none at run time */
  struct memory_use use;
  bool is_zero_filled;
  bool is_passed_by_value; /* a root that reaches the region as an argument, not by its address */
  bool is_indexed, is_written_by_index; /* a root array, at a place known only at run time */
  bool is_variable_itself;              /* outside memory that its root points straight to */
  struct {
    LIST(struct cell *);
  } cells;
};

/* A number, or a pointer `node` bytes into an object. A null pointer has no object. A pointer that
 * could be to one of several objects has no node either, and at best a choice. */
struct value {
  struct object *object;
  struct node *node;
  bool is_assumed; /* it is known only because the region's checks pass */
  const struct choice *choice;
};

struct choice {
  struct node *condition;
  struct value pointers[2]; /* if it holds, and if not */
};

struct values {
  LIST(struct value);
};

struct contents {
  bool is_set;
  struct value value;
  struct node *written; /* whether the run has assigned it, on the path taken at run time */
};

/* One variable part of the evaluator's state, which follows branches and loops. */
struct cell {
  struct contents contents;
  struct value initial; /* while it is not set */
  bool is_fact;         /* a memo of the current path, forgotten where paths meet */
  bool is_assumed; /* a value written to it was, on any path; joins and loops lose the value's own
                      mark */
  const struct node *condition; /* of a fact that says whether this holds */
  struct object *object;
  struct field field;
  size_t writer; /* the statement of the run that last set it */
  uint64_t last_read, last_write;
  uint64_t visit;
};

struct evaluator;

struct client {
  void *context;
  unsigned reach; /* of the statements that lead to its work */
  /* Whether a library function is one of its intrinsics, and a call of one. */
  bool (*knows)(const struct function *);
  struct value (*call)(struct evaluator *, const struct function *, const struct values *arguments,
                       const struct expression *call);
  /* Why C code may not access this member, or NULL. */
  const char *(*forbids)(const struct expression *member, bool is_write);
  /* The path taken depends on the checks so far; or, if `is_new`, on one that is added now, which
   * may be that the pointer `not_null` is not null. */
  void (*relies)(struct evaluator *, bool is_new, struct value not_null);
  /* A number is read from memory that may have other names. */
  void (*reads_memory)(struct evaluator *);
  /* Adds the client's effects before an exit, after which the program goes on at `next`. */
  void (*leaves)(struct evaluator *, const struct point *next);
};

/* Advice that fits whatever a statement does besides its work. */
#define ADVICE_TO_SEPARATE                                                                         \
  "do that in a statement of its own, and pass the result in a local variable"

struct evaluation {
  struct residual *residual;
  struct {
    LIST(struct refusal);
  } refusals;
  struct units inlined_units; /* other files of the user's */
  struct {
    LIST(const struct function *);
  } called;                  /* the functions that the run itself calls, once for each call made */
  bool passes_pointer_twice; /* in one of those calls */
  bool uses_plain_char;
  uint64_t steps;
};

struct evaluation evaluate_run(struct arena *arena, struct effects *effects,
                               const struct flow *flow, struct run run,
                               const struct client *client);

/* ---- For clients ---- */

struct residual *residual_of(const struct evaluator *evaluator);
void *client_context(const struct evaluator *evaluator);
size_t current_statement(const struct evaluator *evaluator);
/* Whether the condition being evaluated chooses between the work and an error path. */
bool is_testing_for_error(const struct evaluator *evaluator);

/* Ends the evaluation over the current statement. */
PRINTF_LIKE(2) _Noreturn void refuse(struct evaluator *evaluator, const char *pattern, ...);
/* The same, with the edit that would help. */
PRINTF_LIKE(3)
_Noreturn void refuse_advising(struct evaluator *evaluator, const char *advice, const char *pattern,
                               ...);
/* Finds fault with an earlier statement, and goes on to find more. */
PRINTF_LIKE(4)
void blame(struct evaluator *evaluator, size_t statement, const char *advice, const char *pattern,
           ...);
/* Adds a check. `reason` says what is the matter if it fails. */
void assume(struct evaluator *evaluator, struct node *condition, const char *reason);

struct cell *new_cell(struct evaluator *evaluator, struct value initial, bool is_fact);
struct value read_cell(struct evaluator *evaluator, struct cell *cell);
void write_cell(struct evaluator *evaluator, struct cell *cell, struct value value);
void clear_cell(struct evaluator *evaluator, struct cell *cell);

struct object *new_object(struct evaluator *evaluator, enum object_kind kind,
                          const struct type *type);
/* Whether it is memory of the running program's. */
bool is_outer(const struct object *object);
struct value pointer_to(struct evaluator *evaluator, struct object *object);
struct node *number(struct evaluator *evaluator, struct value value, const struct type *type);
/* The pointer as the running program has it. */
struct node *address_of(struct evaluator *evaluator, struct value pointer);
struct value load(struct evaluator *evaluator, struct value pointer, struct field field);
void store(struct evaluator *evaluator, struct value pointer, struct field field,
           struct value value);
/* The address of `size` bytes that are to be read at run time; NULL if only the evaluator has them.
 */
struct node *lend(struct evaluator *evaluator, struct value pointer, struct node *size);
/* Gives a part of a client's object the value that it will always have. */
void preset(struct evaluator *evaluator, struct object *object, struct field field,
            struct value value);
/* What a private pointer variable of the function holds now; false if that is not known. */
bool peek_variable(struct evaluator *evaluator, const struct variable *variable,
                   struct value *value);

#endif
