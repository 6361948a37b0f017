/* Asks the parser about conditions, macros and constants at one place in a file. */
#ifndef ANALYZER_SOURCE_PROBE_H
#define ANALYZER_SOURCE_PROBE_H

#include "analyzer/source/clang.h"

enum question_kind { QUESTION_CONDITION, QUESTION_SPELLING, QUESTION_VALUE };

/* A question for the compiler, which can be asked only where `needs` holds. */
struct question {
  const char *needs, *text;
  enum question_kind kind;
  const char *subject; /* if the text is too long for a message */
};

struct questions {
  LIST(struct question);
};

struct probe {
  struct arena *arena;
  const struct source *source;
  struct questions questions;
  struct strings suspended; /* while macros are spelt */
};

/* An answer is NULL if its question could not be asked; all are if the probe does not parse. */
const char **find_answers(const struct probe *probe, struct place place);

#endif
