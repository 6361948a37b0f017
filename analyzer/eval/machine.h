/* The evaluator's state, and what its files need of each other. */
#ifndef ANALYZER_EVAL_MACHINE_H
#define ANALYZER_EVAL_MACHINE_H

#include "analyzer/eval/evaluate.h"

#include <setjmp.h>

enum {
  STEP_LIMIT = 4000000,
  NODE_LIMIT = 400000,
  CALL_DEPTH_LIMIT = 64,
  BLOCK_DEPTH_LIMIT = 48,
  LOOP_DEPTH_LIMIT = 8, /* each level that is kept evaluates its body three times or more */
  FORK_DEPTH_LIMIT = 3, /* of the branches in which the code after a statement may be repeated */
  UNROLL_LIMIT = 512,   /* for a loop that reaches the client's work */
  SCALAR_UNROLL_LIMIT = 4096, /* for any other */
  PART_LIMIT = 4096,          /* scalars in one object */
};

struct objects {
  LIST(struct object *);
};

struct frame {
  struct frame *caller;
  const struct function *function;
  int depth;
  struct map bindings; /* objects, by variable or by the call whose result they hold */
  struct objects objects;
  struct object *result;
};

struct revision {
  struct cell *cell;
  struct contents contents;
};

struct revisions {
  LIST(struct revision);
};

/* A run-time choice between two paths, while they are being evaluated. */
struct branching {
  struct node *condition;
  size_t trail_mark;
  struct block *blocks[2];
  struct revisions first_changes;
};

/* How a statement ends. `code` encodes a jump, and may be known only at run time. */
struct outcome {
  struct node *code;
  struct nodes possible; /* the constants that it may be, if it is not one */
};

/* A branch whose first path is being followed, and how to take up the second. */
struct fork {
  struct branching branching;
  const struct statement *statement;
  enum { RESUME_ELSE, RESUME_CASES, RESUME_LEAVING } kind;
  size_t index;
  struct outcome outcome; /* for RESUME_CASES, its code is the value switched on */
};

/* The accesses of operands that C does not order against the one being evaluated. */
struct window {
  struct window *outer;
  uint64_t begin, end;
};

struct evaluator {
  struct arena *arena;
  struct effects *effects;
  const struct flow *flow;
  struct run run;
  const struct client *client;
  struct evaluation *evaluation;
  struct residual *residual;
  jmp_buf refused;

  size_t statement; /* of the run */
  struct frame *frame, *top_frame;
  struct map objects; /* by variable, by function and by address node */
  struct objects outer_objects;
  struct map cells, facts, joins, error_paths;
  struct revisions trail; /* old contents, oldest first */
  uint64_t clock;
  struct window *window;
  int loop_depth;
  bool is_testing_for_error;
  bool has_written_memory; /* that may have other names */

  struct {
    LIST(struct fork);
  } forks;
  const struct statement *seeking; /* execution skips to this statement */
  const struct fork *resuming;
};

/* A place in memory: `field` lies that many bits further on from `pointer`. */
struct location {
  struct value pointer;
  struct field field;
};

/* state.c */
struct cell *fact_about(struct evaluator *evaluator, const void *subject);
/* The condition, or the constant that it is known to be on this path. */
struct node *decide(struct evaluator *evaluator, struct value condition);
struct branching open_branching(struct evaluator *evaluator, struct node *condition);
void start_second_path(struct evaluator *evaluator, struct branching *branching);
/* Joins the two paths' states, and returns the value that is `first` or `second` accordingly. */
struct value join_paths(struct evaluator *evaluator, struct branching *branching,
                        struct value first, struct value second);
/* For paths that have both left the region. */
void end_paths(struct evaluator *evaluator, struct branching *branching);
struct revisions changes_since(struct evaluator *evaluator, size_t trail_mark);
void undo(struct evaluator *evaluator, size_t trail_mark);
void set_contents(struct evaluator *evaluator, struct cell *cell, struct contents contents);
/* With the initial value and "not written" filled in, if it is not set. */
struct contents full_contents(struct evaluator *evaluator, const struct cell *cell,
                              struct contents contents, const struct type *type);
struct window open_window(struct evaluator *evaluator);
/* What has been evaluated since the window opened is unordered against what comes next. */
void widen_window(struct evaluator *evaluator, struct window *window);
void close_window(struct evaluator *evaluator, const struct window *window);

/* objects.c */
struct object *object_of(struct evaluator *evaluator, const struct variable *variable);
struct object *frame_object(struct evaluator *evaluator, const void *key, const struct type *type);
struct object *function_object(struct evaluator *evaluator, const struct function *function);
struct object *outside_object(struct evaluator *evaluator, struct node *address,
                              const struct object *source, struct field field);
void clear_object(struct evaluator *evaluator, struct object *object);
void initialize(struct evaluator *evaluator, struct object *object,
                const struct expression *initializer);
void note_unit(struct evaluator *evaluator, const struct unit *unit);
const char *part_name(struct arena *arena, const struct object *object, struct field field);

/* memory.c */
/* The value that is `first` if the condition holds, and otherwise `second`. */
struct value choose(struct evaluator *evaluator, struct node *condition, struct value first,
                    struct value second);
/* Whether a pointer surely points to a constant, so that a choice can be read without a branch. */
bool points_to_constant(struct value pointer);

/* expression.c, call.c */
struct value evaluate(struct evaluator *evaluator, const struct expression *expression);
struct value plain(struct node *node);
struct value converted(struct evaluator *evaluator, struct value value, const struct type *type);
struct value condition_of(struct evaluator *evaluator, const struct expression *expression);
struct value evaluate_call(struct evaluator *evaluator, const struct expression *call);
void take_step(struct evaluator *evaluator, struct place place);

/* statement.c, loop.c, guess.c */
struct outcome outcome_of(struct evaluator *evaluator, enum jump kind,
                          const struct statement *target);
enum jump jump_of(struct outcome outcome);
const struct statement *target_of(const struct evaluator *evaluator, struct outcome outcome);
struct nodes possible_codes(struct evaluator *evaluator, struct outcome outcome);
/* These two end with a constant outcome, and may leave forks open. */
struct outcome execute(struct evaluator *evaluator, const struct statement *statement);
struct outcome execute_sequence(struct evaluator *evaluator,
                                const struct statement *const *statements, size_t count);
/* Runs a task along every path, and joins them. A task that leaves the region returns no code. */
typedef struct outcome task(struct evaluator *evaluator, const struct statement *statement);
struct outcome join(struct evaluator *evaluator, task *run, const struct statement *statement);
void fork_paths(struct evaluator *evaluator, struct node *condition, struct fork second);
struct outcome execute_loop(struct evaluator *evaluator, const struct statement *loop);
bool never_returns(const struct expression *expression);
/* Whether `arm`, of the `if` or `switch` given, looks like the handling of an error. */
bool is_error_path(struct evaluator *evaluator, const struct statement *choice,
                   const struct statement *arm);
void guess(struct evaluator *evaluator, struct node *condition);
bool jumps_out(struct evaluator *evaluator, const struct statement *statement);
/* Whether it is an `if` with an arm that ends in a jump. */
bool is_early_exit(const struct statement *statement);

#endif
