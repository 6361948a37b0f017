/* What the first words of a pragma say about it. */
#ifndef ANALYZER_SOURCE_PRAGMA_WORDS_H
#define ANALYZER_SOURCE_PRAGMA_WORDS_H

#include <stdbool.h>

/* Whether they are Weft's, or a misspelling of them. */
bool is_meant_for_weft(const char *first, const char *second);
/* Whether a word may follow `weft`. */
bool is_weft_word(const char *word);
const char *nearest_weft_word(const char *word);
/* Whether they are `weft` and a word of tasks or networks. */
bool is_task_pragma(const char *first, const char *second);
/* Whether a first word is the compiler's own, for a pragma that does not change the meaning. */
bool is_hint_word(const char *word);
/* Whether the pragma has nothing to do with the statement after it. */
bool stands_free(const char *first, const char *second);

#endif
