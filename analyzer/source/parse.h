/* C source to the tree. */
#ifndef ANALYZER_SOURCE_PARSE_H
#define ANALYZER_SOURCE_PARSE_H

#include "analyzer/source/written.h"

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

#endif
