/* Puts inserted lines among the user's bytes. */
#ifndef TRANSFORMS_REWRITE_SPLICE_H
#define TRANSFORMS_REWRITE_SPLICE_H

#include "transforms/translate.h"

/* The rewritten file as the user keeps it. Inserted lines end as their neighbours do. */
const struct file *splice_insertions(struct arena *arena, const struct file *file,
                                     struct insertions insertions);

/* The same for a compiler to read from elsewhere: with #line directives, so that each of the
 * user's lines has the name and number that it has on disk. */
const struct file *splice_for_compiler(struct arena *arena, const struct file *file,
                                       struct insertions insertions);

#endif
