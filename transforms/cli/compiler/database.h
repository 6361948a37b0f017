/* compile_commands.json: the C and C++ files of a project, and the flags of each. */
#ifndef TRANSFORMS_CLI_COMPILER_DATABASE_H
#define TRANSFORMS_CLI_COMPILER_DATABASE_H

#include "analyzer/base/diagnostic.h"

/* Paths are as seen from the current folder. */
struct entry {
  const char *path;
  struct strings flags; /* those that bear on parsing */
};

struct database {
  const char *path;
  LIST(struct entry); /* of a file that is compiled twice, the first */
};

/* `where` is the file, or the folder that holds it. False after an error. */
bool read_database(struct diagnostics *diagnostics, const char *where, struct database *database);

#endif
