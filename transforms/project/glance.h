/* What a file's text shows without parsing, which would take as long as compiling it. A wrong yes
 * costs a parse, and a wrong no leaves code as it is. */
#ifndef TRANSFORMS_PROJECT_GLANCE_H
#define TRANSFORMS_PROJECT_GLANCE_H

#include "analyzer/base/diagnostic.h"
#include "analyzer/base/map.h"

/* Whether the file, its flags or the user's headers mention FREIA or a pragma of Weft's. */
bool may_concern_weft(const struct file *file, const struct strings *flags);

/* Whether one of the map's names stands in the file outside all braces. */
bool may_define(const struct file *file, const struct map *names);

/* Whether the file itself has `#pragma weft tasks`, `task` or `pipeline`, in any spelling. */
bool has_task_pragma(const struct file *file);
/* The names that are followed by parentheses and a body. */
struct strings apparent_functions(struct arena *arena, const struct file *file);
/* Adds the names that are followed by a parenthesis inside braces. */
void add_callees(struct arena *arena, const struct file *file, struct map *names);

#endif
