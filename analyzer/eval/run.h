/* The statements that a guard encloses, whatever kind of region they make. */
#ifndef ANALYZER_EVAL_RUN_H
#define ANALYZER_EVAL_RUN_H

#include "analyzer/ir/tree.h"

/* Consecutive statements of one block, or a single statement. */
struct run {
  const struct function *function;
  const struct statement *const *statements;
  size_t count;
};

/* A statement of the run that the region cannot hold, and why. */
struct refusal {
  size_t statement;
  struct place place;
  const char *reason;
  bool is_final;      /* it would be refused at the start of a run too */
  const char *advice; /* the edit that would help, or NULL */
};

bool lies_in(struct run run, const struct statement *statement);
bool is_declared_in(struct run run, const struct variable *variable);
/* A goto, or a case of a switch, that leads into the run past its guard; or NULL. */
const struct statement *side_entrance(struct run run);

/* Whether a variable that the run declares is named after it, even in skipped text. */
bool is_named_after(struct run run, const struct variable *variable);
bool declares_for_later(struct run run, const struct statement *statement);
/* Whether braces around the run would hide something that is named after it. */
bool keeps_scope(struct run run);

#endif
