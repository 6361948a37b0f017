/* A pipeline's loop, cut into stages. */
#ifndef ANALYZER_PIPELINE_STAGES_H
#define ANALYZER_PIPELINE_STAGES_H

#include "analyzer/ir/tree.h"

/* A statement of the body, or a part of the header. Those before the test come between two
 * iterations of the source, and open the later one here. */
struct passage {
  enum {
    PASSAGE_START, /* in the first iteration */
    PASSAGE_MOVED, /* from the end of the body, so in the others, unless the last one continued */
    PASSAGE_STEP,  /* in the others */
    PASSAGE_TEST,
    PASSAGE_BODY,
  } role;
  int stage;
  const struct statement *statement; /* or else: */
  const struct expression *expression;
  struct span span;
};

struct loop_stage {
  const char *name;
  struct place place;
  const struct clauses *clauses; /* or NULL */
  int replicas;
  struct {
    LIST(struct passage);
  } passages; /* in the order in which they run */
};

/* The last `count` statements of the body go to the start of a stage. */
struct motion {
  size_t count;
  int stage;
};

/* The first and the last stage are never replicated: they start and finish iterations in order. */
struct staged_loop {
  const struct function *function;
  const struct statement *loop;
  struct motion motion;
  struct {
    LIST(struct loop_stage);
  } stages;
};

/* Why a loop stays as it is. There is no such objection unless it has a reason. */
struct objection {
  struct place place;
  const char *reason;
  struct place other; /* the second end of a dependence, or no place */
  const char *note;   /* of that place */
};

struct objection cut_into_stages(struct arena *arena, struct staged_loop *loop);
bool has_prologue(const struct loop_stage *stage);

#endif
