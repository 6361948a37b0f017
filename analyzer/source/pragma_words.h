/* What the first words of a pragma say about it. */
#ifndef ANALYZER_SOURCE_PRAGMA_WORDS_H
#define ANALYZER_SOURCE_PRAGMA_WORDS_H

#include <stdbool.h>

/* What may follow `weft`. */
enum pragma_word {
  PRAGMA_OFF,
  PRAGMA_TASK,
  PRAGMA_TASKS,
  PRAGMA_PROCESS,
  PRAGMA_NETWORK,
  PRAGMA_PIPELINE,
  PRAGMA_STAGE,
  PRAGMA_UNKNOWN
};

extern const char *const PRAGMA_WORDS[PRAGMA_UNKNOWN];
enum pragma_word find_pragma_word(const char *spelling);

/* Whether they are Weft's, or a misspelling of them. */
bool is_meant_for_weft(const char *first, const char *second);
/* Whether they are `weft` and any word but `off`. */
bool is_task_pragma(const char *first, const char *second);
/* Whether a first word is the compiler's own, for a pragma that does not change the meaning. */
bool is_hint_word(const char *word);
/* Whether the pragma has nothing to do with the statement after it. */
bool stands_free(const char *first, const char *second);

#endif
