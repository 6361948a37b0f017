/* The files that are compiled for a DOL application. Its own are left as they are. */
#ifndef TRANSFORMS_REWRITE_DOL_H
#define TRANSFORMS_REWRITE_DOL_H

#include "transforms/translate.h"

#define WRAPPER_BANNER GENERATED_BANNER " for a DOL process. Do not edit. */"
/* The files for the regions of NAME.KIND.weft.c are NAME.KIND.regions.weft.h and so on. */
#define REGIONS_SUFFIX ".regions"

struct dol_file {
  const struct file *file;
  const struct translation *rewrite; /* of a wrapper's source, if that has insertions */
};

struct dol_files {
  LIST(struct dol_file);
};

/* Whether it ends with .xml. */
bool is_dol_path(const char *path);

/* main() and the wrappers, as they would lie in `folder`, which is empty or ends with a slash.
 * There are none after an error. If they are out of sight, they name sources as seen from here. */
struct dol_files make_dol_files(struct diagnostics *diagnostics,
                                const struct translation *translation, const char *folder,
                                bool is_out_of_sight);

#endif
