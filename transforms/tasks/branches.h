/* What branches.c leaves in the code for the outliner. */
#ifndef TRANSFORMS_TASKS_BRANCHES_H
#define TRANSFORMS_TASKS_BRANCHES_H

#include "analyzer/loops/term.h"

/* Whether the compiler must be kept from computing it outside its branch. */
static inline bool is_pinned_to_branch(const struct term *term) {
  return (term->kind == TERM_BINARY || term->kind == TERM_CONVERT) && term->integer;
}

#endif
