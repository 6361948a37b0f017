/* Just enough of C's lexical rules to tell lines of code from lookalikes in comments and strings.
 * It serves files that do not parse, and sees the text that #if skips. */
#ifndef TRANSFORMS_REWRITE_LINES_H
#define TRANSFORMS_REWRITE_LINES_H

#include "analyzer/base/diagnostic.h"

struct line {
  size_t start, end; /* with its ending; a byte-order mark comes before the first line */
  const char *text;  /* without white space at either end */
  const char *code;  /* the same with comments and literals blanked */
  bool continued;    /* it starts inside a comment, or after a backslash */
};

struct lines {
  LIST(struct line);
};

struct lines scan_lines(struct arena *arena, const struct file *file);

/* If the line starts the directive `name`, the text after that name; otherwise NULL. The empty
 * name stands for any directive. */
const char *directive_operand(const struct line *line, const char *name);

#endif
