/* The files that are compiled for a DOL application. Its own are left as they are. */
#ifndef TRANSFORMS_REWRITE_DOL_H
#define TRANSFORMS_REWRITE_DOL_H

#include "transforms/translate.h"

#define WRAPPER_BANNER GENERATED_BANNER " for a DOL process. Do not edit. */"

struct dol_files {
  LIST(const struct file *);
};

/* Whether it ends with .xml. */
bool is_dol_path(const char *path);

/* main() and the wrappers, as they would lie in `folder`, which is empty or ends with a slash.
 * There are none after an error. */
struct dol_files make_dol_files(struct diagnostics *diagnostics,
                                const struct translation *translation, const char *folder);

#endif
