/* Where among some statements a guard can begin and end, whatever kind of region it guards. */
#ifndef ANALYZER_EVAL_SEQUENCE_H
#define ANALYZER_EVAL_SEQUENCE_H

#include "analyzer/eval/evaluate.h"

/* The statements of one block, or a statement that stands alone. */
struct sequence {
  const struct function *function;
  const struct statement *const *statements;
  size_t count;
  struct refusal *barriers; /* no run holds such a statement */
  struct refusal *splits;   /* no run holds both it and the one before */
};

struct statement_range {
  size_t begin, end;
};

/* With the barriers and splits that every guard must respect. */
struct sequence open_sequence(struct arena *arena, struct run all);
void bar_statement(struct sequence *sequence, size_t index, const char *reason, const char *advice);
/* From a statement up to the next barrier or split. */
struct statement_range free_stretch(const struct sequence *sequence, size_t begin);
/* Widens a stretch, within limits, to where a guard can go. If it is false, there is a new barrier
 * or split. */
bool fit_guard(struct sequence *sequence, struct statement_range limits,
               struct statement_range *stretch);
struct run run_of(const struct sequence *sequence, struct statement_range stretch);

/* Whether it is a task with `in`, `out` or `inout` clauses; whether it is or holds one. */
bool has_sections(const struct statement *statement);
bool holds_sections(const struct function *function, const struct statement *statement);

#endif
