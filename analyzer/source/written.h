/* What the text of a unit shows, and its tree does not. */
#ifndef ANALYZER_SOURCE_WRITTEN_H
#define ANALYZER_SOURCE_WRITTEN_H

#include "analyzer/ir/tree.h"

/* Whether a name occurs in a part of a function in the main file, even in skipped text. */
bool text_mentions(const struct unit *unit, struct span span, const char *name);
bool has_skipped_text(const struct unit *unit, struct span span);
/* Whether skipped text there has a brace whose partner is not in skipped text there. */
bool has_loose_brace(const struct unit *unit, struct span span);
/* Whether a part of the main file has an #if or the like. */
bool has_conditional(const struct unit *unit, struct span span);

/* Whether the user's files tell gcc from clang, or one version from another. */
bool asks_which_compiler(const struct unit *unit);

/* An option that may change results, and that the user's files set with gcc's `optimize` pragma or
 * attribute; or NULL. Code that moves elsewhere would lose it. */
const char *own_option(const struct unit *unit);

/* Whether the user defines this name, anywhere in the unit, as a macro without parameters. */
bool is_macro(const struct unit *unit, const char *name);

#endif
