/* Where the pointers of a program come from, whatever the order of its statements. A *holder* is a
 * variable, every member of one name, a function's result, or all other memory. */
#ifndef ANALYZER_PIPELINE_ORIGINS_H
#define ANALYZER_PIPELINE_ORIGINS_H

#include "analyzer/ir/tree.h"

struct origin {
  enum { ORIGIN_UNKNOWN, ORIGIN_VARIABLE, ORIGIN_BLOCK, ORIGIN_FUNCTION, ORIGIN_OTHER } kind;
  const void *subject; /* the variable, the function, or the expression that makes it */
  int64_t size;        /* negative unless it is constant */
  bool is_interior;    /* the pointer may not be to its start */
};

#define UNKNOWN_ORIGIN ((struct origin){ORIGIN_UNKNOWN, NULL, -1, true})
#define OTHER_ORIGIN(subject) ((struct origin){ORIGIN_OTHER, subject, -1, true})

struct origins {
  LIST(struct origin);
};

struct provenance {
  struct arena *arena;
  const struct program *program;
  bool is_closed;       /* no other code has the program's pointers */
  struct map flows;     /* into each holder */
  struct map addressed; /* the variables that pointers may lead to, and such functions */
  struct map allocators;
  struct map externals; /* one variable for each name that the linker sees */
};

struct provenance *trace_provenance(struct arena *arena, const struct program *program);

/* The one that stands for every declaration of a variable. */
const struct variable *canonical_variable(struct provenance *provenance,
                                          const struct variable *variable);
const char *holder_of(struct provenance *provenance, const struct expression *lvalue);
/* For a part of an aggregate whose own holder is `outer`. */
const char *holder_of_part(struct provenance *provenance, struct field part, const char *outer);
extern const char OTHER_MEMORY[];

struct origins origins_in(struct provenance *provenance, const char *holder);

/* The code that runs after some point. A function that it calls has only those calls' arguments. */
struct later_code {
  struct map calls;
  struct map resumed; /* the functions that were under way at that point */
};

/* Of an expression in such code. */
struct origins origins_of(struct provenance *provenance, const struct expression *pointer,
                          const struct later_code *later);
bool may_coincide(const struct provenance *provenance, struct origins first, struct origins second);

#endif
