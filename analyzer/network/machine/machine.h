/* One run of the machine that world.h describes. It works on a stack; a struct on that is a pointer
 * to its bytes. */
#ifndef ANALYZER_NETWORK_MACHINE_MACHINE_H
#define ANALYZER_NETWORK_MACHINE_MACHINE_H

#include "analyzer/network/effort.h"
#include "analyzer/network/machine/world.h"

enum opcode {
  OPCODE_CONSTANT, /* pushes what `expression` is, or else `number` */
  OPCODE_ADDRESS,  /* of `variable` */
  OPCODE_PART,     /* moves the top by `number` bytes, to an object of `type` if there is one */
  OPCODE_LOAD,
  OPCODE_STORE, /* of a value above its address; the value stays */
  OPCODE_UPDATE,
  OPCODE_CLEAR, /* zeros where the top points; it stays */
  OPCODE_COMPUTE,
  OPCODE_SELECT, /* as `?:`, `&&` or `||`, among operands that are all there */
  OPCODE_COPY,   /* of what lies `number` under the top */
  OPCODE_DROP,
  OPCODE_MATCH, /* pushes whether the top is that of the case `statement` */
  OPCODE_JUMP,
  OPCODE_BRANCH, /* jumps unless the top, of `type`, is true */
  OPCODE_CALL,
  OPCODE_UNORDERED, /* comes before a call, several of whose arguments talk */
  OPCODE_RETURN,
  OPCODE_SKIP, /* jumps over its passage, unless that is followed */
  OPCODE_OPAQUE,
  OPCODE_FORGET,   /* the life of `variable` begins or ends */
  OPCODE_DETACHED, /* pushes whether a DOL process has detached */
  OPCODE_FINISH,
  OPCODE_COUNT
};

/* A statement, or the step of a loop, that does not talk and is left only at its end. */
struct quiet_code {
  const struct statement *statement; /* one of these is NULL */
  const struct expression *expression;
  int doubt;
  bool is_light;  /* it has no loop and no call */
  bool may_exit;  /* from the program */
  bool is_nested; /* in an expression */
  int end;        /* the instruction after it */
  const struct quiet_code *outer;
};

struct instruction {
  enum opcode opcode;
  int position, target; /* in its routine */
  int64_t number;
  struct place place;
  const struct expression *expression;
  const struct statement *statement;
  const struct variable *variable;
  const struct type *type;
  const struct quiet_code *passage; /* the innermost that holds it */
};

struct call_frame {
  const struct instruction *next;
  int64_t floor; /* the height of the stack under it */
};

enum halt_kind {
  HALT_NOT_YET,
  HALT_RETURNED,
  HALT_EXITED,
  HALT_FORK,  /* at a branch on the doubt; take_branch() chooses */
  HALT_STUCK, /* it cannot go on for the doubt */
  HALT_TIRED,
  /* At a call, whose arguments are still there; finish_call() goes on: */
  HALT_READ,
  HALT_WRITE,
  HALT_OPEN,
  HALT_PROCESS,
};

struct machine {
  struct world *world;
  struct arena *arena;
  int process; /* or THE_BLOCK, which follows light passages unless they fork */
  struct memory memory;
  struct data stack;
  struct {
    LIST(struct call_frame);
  } frames;
  struct pieces_of_memory scratch;
  int64_t allocations; /* by the block */
  int initialized;     /* the DOL process whose init function the block runs */

  bool follows_all;

  long steps_left;
  long prospect_work; /* pieces and prospects that it has looked at */
  enum halt_kind halt;
  int doubt;
  const struct instruction *at;
  const struct function *callee;

  /* Hears of each access, if it is not NULL. `doubt` is that of a skipped passage, or NO_DOUBT. */
  void (*watch)(struct machine *machine, struct object_bytes extent, unsigned usage, int doubt);
  /* In a rehearsal, which keeps counts exact and does not fork in quiet code: hears of a passage,
   * or with NULL of the call at hand, before that is skipped. Unless it must be, false has
   * it run. */
  bool (*may_skip)(struct machine *machine, const struct quiet_code *passage, int doubt, bool must);
};

enum { USAGE_ENDS_LIFE = 64, THE_INITIALIZERS = -3 };

/* compile/routines.c: each returns the first instruction. */
const struct instruction *routine_of_function(struct world *world, const struct function *function);
/* What surely runs before a network block, and then the block. */
const struct instruction *routine_of_block(struct world *world, const struct function *function,
                                           const struct statement *block);
const struct instruction *routine_of_initializer(struct world *world,
                                                 const struct variable *variable);
/* Calls the function under an argument on the stack: once, or until the process detaches. */
const struct instruction *routine_of_dol(struct world *world, bool repeats);

/* run.c */
void start_routine(struct machine *machine, const struct instruction *first);
void run_machine(struct machine *machine);
void take_branch(struct machine *machine, bool holds);
void push_datum(struct machine *machine, struct datum datum);
void stop_at_doubt(struct machine *machine, int doubt);
/* The doubt, which cannot be sharpened, of the instruction at hand. */
int doubt_here(struct machine *machine, const char *subject);
/* The same, unless the datum has one of its own. */
int doubt_in_or(struct machine *machine, struct datum datum, const char *subject);
/* The block's calls and a process's have different depths. */
int depth_of_call(const struct machine *machine);
const struct instruction *running_in(const struct machine *machine, size_t frame);

/* addresses.c */
/* Of what a pointer in the holder leads to. */
const char *name_behind(struct arena *arena, const struct thing *holder);
/* The block has stored a pointer to one thing in another. */
void name_after_holder(struct world *world, int number, int holder_number);
struct datum address_of_variable(struct machine *machine, const struct variable *variable);
struct datum address_of_state(struct world *world, const char *name);
struct datum address_of_function(struct world *world, const struct function *function);
struct datum address_of_text(struct world *world, const char *text, struct place place);

/* access.c */
/* `lvalue` is what the program calls the place, or NULL. */
struct datum load_lvalue(struct machine *machine, struct datum pointer, const struct type *type,
                         const struct expression *lvalue);
void store_lvalue(struct machine *machine, struct datum pointer, const struct type *type,
                  const struct expression *lvalue, struct datum datum);
struct datum load_datum(struct machine *machine, struct datum pointer, const struct type *type);
void store_datum(struct machine *machine, struct datum pointer, const struct type *type,
                 struct datum datum);
/* The pieces count from zero, and hold no pointers. */
struct pieces_of_memory load_bytes(struct machine *machine, struct arena *arena,
                                   struct datum pointer, int64_t size);
void store_bytes(struct machine *machine, struct datum pointer, int64_t size,
                 const struct pieces_of_memory *pieces);
void copy_bytes(struct machine *machine, struct datum to, struct datum from, struct datum size);
void fill_bytes(struct machine *machine, struct datum pointer, int64_t size, struct datum datum);
void note_reading(struct machine *machine, struct datum pointer, int64_t size);

/* aliases.c */
/* A thing for what the unknown pointer in that slot leads to. It is stored there, so that later
 * loads agree. Any other datum is returned as it is. */
struct datum stand_in_for(struct machine *machine, struct object_bytes slot, struct datum datum);
/* The same for an unknown value with prospects, which then keep their offsets as it moves. */
struct datum stand_in_for_choice(struct machine *machine, struct datum datum);
/* Forgets the numbers that a write through the pointer may change, beside what it is known to
 * reach. */
void forget_aliases(struct machine *machine, struct datum pointer);
/* A number does not stay known in a thing that can be changed under another name. */
struct datum storable(const struct machine *machine, struct datum pointer, struct datum datum);
void forget_numbers(struct machine *machine, enum reach_of_alias reach, int doubt);

/* calls.c */
/* Starts the one whose number it has. */
void enter_process(struct machine *machine);
void make_call(struct machine *machine);
/* Whether it can be skipped like a passage. */
bool is_quiet_call(const struct machine *machine, const struct instruction *call);
/* Once it has exited: whether by an assertion, which is taken to hold. */
bool has_failed_assertion(const struct machine *machine);
struct data arguments_of_call(const struct machine *machine);
void finish_call(struct machine *machine, struct datum result);
/* The text that a pointer leads to, or NULL if it is not known. */
const char *text_at(const struct world *world, struct datum pointer);
struct datum detach_flag(struct machine *machine);

/* weigh/: what code would cost, with the values that the machine has now. */
enum { GROUND_LIMIT = 31 };
/* The loads behind an effort. While those that it relied on give the same, it need not be weighed
 * again. It starts as zero. */
struct grounds {
  bool is_known;
  struct effort effort;
  uint32_t relied_on; /* a bit for each, and the last for any more */
  int count;
  struct ground {
    struct datum address, value;
    const struct type *type;
  } items[GROUND_LIMIT];
};
struct effort weigh_passage(struct machine *machine, const struct quiet_code *passage,
                            struct grounds *grounds);
struct effort weigh_call(struct machine *machine, const struct function *function,
                         const struct data *arguments);

/* skip.c: makes unknown all that the code may write. */
void skip_passage(struct machine *machine, const struct quiet_code *passage, int doubt);
void skip_expression(struct machine *machine, const struct expression *expression, int doubt);
/* Only the call itself, whose arguments have been computed. */
void skip_call(struct machine *machine, const struct expression *call, const struct data *arguments,
               int doubt);

#endif
