/* Changes to files: decided first, then shown, checked or made. */
#ifndef TRANSFORMS_REWRITE_CHANGES_H
#define TRANSFORMS_REWRITE_CHANGES_H

#include "analyzer/base/diagnostic.h"

struct change {
  const char *path;
  const struct file *before; /* NULL: there is no such file yet */
  const struct file *after;  /* NULL: the file is to be removed */
  bool generated;
};

struct changes {
  LIST(struct change);
};

/* Makes the changes, or reports why not. Each file is replaced in one step, through any link, and
 * keeps its mode. All are written out before the first is replaced, so a full disk changes none. */
bool apply_changes(struct diagnostics *diagnostics, struct changes changes);

#endif
