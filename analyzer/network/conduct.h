/* What a function does that matters beside other processes: the channels and the memory that it
 * reaches from each parameter and global, and its habits. It ignores order. */
#ifndef ANALYZER_NETWORK_CONDUCT_H
#define ANALYZER_NETWORK_CONDUCT_H

#include "analyzer/effects/system.h"
#include "analyzer/network/conduct/offsets.h"

enum root_kind {
  ROOT_PARAMETER, /* a struct that is passed whole counts as a pointer to its copy */
  ROOT_GLOBAL,
  ROOT_STATE, /* of the C library's */
  ROOT_OWN,   /* a local, or memory that the function has allocated */
  ROOT_UNKNOWN,
};

enum { DEEP = 2 };

/* Where a pointer may lead: to `offsets` from the root; or, after a load, wherever the pointers
 * there lead; or, if it is DEEP, anywhere beyond the pointers that lie there. */
struct lead {
  enum root_kind kind;
  int loads;
  union {
    int64_t position;
    const struct variable *global;
    const char *state;
    const void *own;
  };
  struct byte_offsets offsets;
  struct byte_offsets onward; /* after a load, those from where those pointers lead */
};

struct leads {
  LIST(struct lead);
};

struct deed {
  struct lead lead;
  unsigned usage;
  struct place place;
};

/* A pointer that is put where the caller can find it. */
struct store {
  struct lead place, pointer;
};

struct conduct {
  struct {
    LIST(struct deed);
  } deeds; /* none is on its own memory */
  struct {
    LIST(struct store);
  } stores;
  struct leads returned;
  struct leads held; /* by the own memory that it returns or stores */
  unsigned habits;
  struct place blocking; /* where it first shows that habit */
  struct {
    LIST(struct place);
  } exits;                        /* the calls that end the program */
  int64_t frame_size, stack_size; /* its largest frame, and its deepest calls; estimates in bytes */
  struct units relied_on;         /* those that hold it and its callees */
  bool is_finished;
  bool is_partial; /* it lacks the deeds of a caller that it calls in turn */
};

struct functions {
  LIST(const struct function *);
};

/* The analysis of a program, made as questions are asked. Start with the bounder's first member. */
struct conducts {
  struct bounder bounder;
  struct map by_function, callees, casts;
  bool has_casts; /* they have been searched for */
  struct functions partial;
  int depth; /* of the walks under way */
};

static inline const struct program *analysed_program(const struct conducts *conducts) {
  return conducts->bounder.effects->program;
}

/* `function` is a definition. */
const struct conduct *conduct_of(struct conducts *conducts, const struct function *function);

/* What a call may call: definitions, where those are in sight. NULL stands for any other. */
struct functions callees_of(struct conducts *conducts, const struct expression *call);
unsigned habits_of_call(struct conducts *conducts, const struct expression *call);
/* Whether an argument may point to a function, even if it has been kept as a void *. */
bool is_callback(const struct expression *argument);
/* Whether such a callee is one that the library calls back, on arguments of its own choosing. */
bool is_called_back(const struct conducts *conducts, const struct expression *call,
                    const struct function *function);
/* Whether it writes in the text that a char ** leads to. */
bool cuts_text(const struct system_function *known);

/* Whether a pointer to this member is sure to stay inside it. */
bool confines_pointers(struct conducts *conducts, const struct expression *member);

#endif
