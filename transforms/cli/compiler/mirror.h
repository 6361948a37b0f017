/* Stand-ins for the user's folders.
 *
 * A quoted #include looks first beside the file that holds it, and no flag can say the same:
 * -iquote would also apply to other sources and to every header. So a rewritten source is compiled
 * in a folder of links to its real neighbours, inside folders that mirror its real parents. */
#ifndef TRANSFORMS_CLI_COMPILER_MIRROR_H
#define TRANSFORMS_CLI_COMPILER_MIRROR_H

#include "transforms/cli/programs/workspace.h"

struct mirror_files {
  LIST(const struct file *);
};

/* Makes a mirror of `folder` in which `files`, by their base names, replace their namesakes, and
 * records it as an alias. Returns its path with a final slash, or NULL after an error. */
const char *make_mirror(struct workspace *workspace, const char *folder, struct mirror_files files);

#endif
