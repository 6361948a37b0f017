/* Which files hold tasks, or helpers of theirs, as far as the text shows without parsing. */
#ifndef TRANSFORMS_PROJECT_TASK_FILES_H
#define TRANSFORMS_PROJECT_TASK_FILES_H

#include "analyzer/base/diagnostic.h"

/* The FUNCTION of a `wish`, which is [FILE:]FUNCTION. */
const char *wished_function(const char *wish);
/* Whether it has no FILE, or one that is this file or the end of its path. */
bool wish_covers(const char *wish, const char *path);

/* Whether one of the functions wished for is named in the file, outside all braces. */
bool may_hold_wish(const struct file *file, const struct strings *wishes);
/* Whether the file itself has a task pragma, or what looks like the definition of such a function.
 */
bool asks_for_tasks(const struct file *file, const struct strings *wishes);

struct project_file {
  const struct file *file;
  bool helps_tasks;
};

struct project_files {
  LIST(struct project_file);
};

/* Marks the files that define a function which a file with tasks mentions, or a marked file does.
 * Commands that compile the files apart all come to the same answer. */
void mark_task_helpers(struct project_files *files, const struct strings *wishes);

#endif
