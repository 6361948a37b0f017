/* What functions read, write and let escape.
 *
 * Within a function, variables that pass pointers to each other form one group, which stands for
 * those variables and for everything reached through them. It ignores order and fields. A call
 * applies its callee's groups to the arguments. */
#ifndef ANALYZER_EFFECTS_EFFECTS_H
#define ANALYZER_EFFECTS_EFFECTS_H

#include "analyzer/effects/library.h"

struct group {
  struct group *parent;
  unsigned uses;
  bool has_parameter;
  bool is_joined; /* it has several members */
};

enum event_kind {
  EVENT_USE,     /* the variable's value may be needed */
  EVENT_DEFINE,  /* surely overwritten, by `source` if that is simply another variable */
  EVENT_CHANGE,  /* perhaps overwritten */
  EVENT_READ,    /* something in `group` is read: through the variable, if there is one */
  EVENT_RESHAPE, /* some image is freed or moved */
};

struct event {
  enum event_kind kind;
  const struct variable *variable, *source;
  struct group *group;
  bool is_fresh; /* defined as null, as a new image, or with no value */
};

struct events {
  LIST(struct event);
};

struct units {
  LIST(const struct unit *);
};

struct summary {
  const struct function *function;
  struct map groups;    /* by variable */
  struct map addressed; /* the variables whose address is taken, other than to index them */
  struct map events;    /* by expression or declaration of a statement, in order */
  unsigned reach;
  bool touches_globals; /* it reads or changes memory that it was not given */
  bool creates;         /* a pointer that it returns is new or null */
  bool is_finished;
  struct units relied_on; /* other files of the user's whose helpers it looked into */
};

/* The analysis of a program, made as questions are asked. */
struct effects {
  struct arena *arena;
  const struct program *program;
  struct map summaries, constants, reaches, own_reaches;
};

const struct summary *summarize(struct effects *effects, const struct function *function);
/* The group that another has been joined to. */
struct group *leader(struct group *group);
/* NULL if the function never mentions the variable. */
const struct group *group_of(const struct summary *summary, const struct variable *variable);
/* Whether other code can reach what the group's pointers point to. */
bool is_shared(const struct group *group);
/* Whether only its name leads to the variable. */
bool is_private(const struct summary *summary, const struct variable *variable);

/* The kinds of call that a statement may make, itself or through its callees. */
unsigned statement_reach(struct effects *effects, const struct statement *statement);
/* Without the statements inside it. */
unsigned own_reach(struct effects *effects, const struct statement *statement);

/* The definition of a variable that always holds its initial value, which needs nothing but other
 * such variables; otherwise NULL. */
const struct variable *constant_definition(struct effects *effects,
                                           const struct variable *variable);

#endif
