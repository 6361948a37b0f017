/* From a translation to the files that must change. */
#ifndef TRANSFORMS_REWRITE_PLAN_H
#define TRANSFORMS_REWRITE_PLAN_H

#include "analyzer/base/map.h"
#include "transforms/rewrite/changes.h"
#include "transforms/translate.h"

/* Start with the first two members. */
struct rewrite_plan {
  struct diagnostics *diagnostics;
  const char *folder;     /* where all results go, with a final slash; NULL: in place */
  struct changes changes; /* files that are right already are left out */
  struct map stems;       /* from the real path of each NAME.weft.h to its source */
};

/* Adds the changes for one source, whose bytes on disk are `stored`. A translation without
 * insertions undoes an earlier rewrite. */
void plan_rewrite(struct rewrite_plan *plan, const struct file *stored,
                  const struct translation *translation);

/* Whether `#include "STEM.weft.h"` names that file. */
bool can_include(const char *stem);

#endif
