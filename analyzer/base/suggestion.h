/* What the user may have meant by a misspelt word. */
#ifndef ANALYZER_BASE_SUGGESTION_H
#define ANALYZER_BASE_SUGGESTION_H

#include "analyzer/base/text.h"

/* The first of the words that are fewest edits away, or NULL if none is near. */
const char *nearest_word(const char *typed, const struct strings *words);
/* "; did you mean 'WORD'?", or nothing. */
const char *hint_among(struct arena *arena, const char *typed, const struct strings *words);
/* "there is no NOUN 'NAME'", with what may have been meant. */
const char *describe_unknown(struct arena *arena, const char *noun, const char *name,
                             const struct strings *known);

#endif
