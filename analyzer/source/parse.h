/* C source to the tree. */
#ifndef ANALYZER_SOURCE_PARSE_H
#define ANALYZER_SOURCE_PARSE_H

#include "analyzer/ir/tree.h"

/* Among a file's flags, this says that the compiler takes it for C++. */
#define CPP_FLAG "-xc++"

/* `include_folder` holds Weft's headers. Returns NULL after an error. The recursion is as deep as
 * the source, so call it on a large stack. */
struct unit *parse_unit(struct arena *arena, const struct file *file, const struct strings *flags,
                        const char *include_folder, struct diagnostics *diagnostics);

/* Whether a compiler would take it, though it may be C++ that the tree cannot hold. */
bool has_valid_syntax(struct arena *arena, const struct file *file, const struct strings *flags,
                      const char *include_folder, struct diagnostics *diagnostics);

/* The library's own source of the operations that it builds from the atomic ones. */
struct unit *parse_composed_operations(struct arena *arena, const char *include_folder,
                                       struct diagnostics *diagnostics);

/* Whether a name occurs in a part of a function in the main file, even in skipped text. */
bool text_mentions(const struct unit *unit, struct span span, const char *name);
bool has_skipped_text(const struct unit *unit, struct span span);
/* Whether skipped text there has a brace whose partner is not in skipped text there. */
bool has_loose_brace(const struct unit *unit, struct span span);
/* Whether a part of the main file has an #if or the like. */
bool has_conditional(const struct unit *unit, struct span span);

/* Whether the user's files tell gcc from clang, or one version from another. */
bool asks_which_compiler(const struct unit *unit);

/* Whether the user defines this name, anywhere in the unit, as a macro without parameters. */
bool is_macro(const struct unit *unit, const char *name);

#endif
