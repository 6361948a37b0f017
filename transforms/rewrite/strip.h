/* Takes out of a file the lines that an earlier rewrite put in. */
#ifndef TRANSFORMS_REWRITE_STRIP_H
#define TRANSFORMS_REWRITE_STRIP_H

#include "analyzer/base/diagnostic.h"

/* The user's own bytes, with `hidden_lines` saying where the others stood. NULL, with a located
 * error, if the guards are no longer as Weft wrote them. */
const struct file *strip_insertions(struct diagnostics *diagnostics, const struct file *stored);

#endif
