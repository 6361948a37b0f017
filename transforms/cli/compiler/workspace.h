/* A private temporary folder, and the programs that run while it exists. */
#ifndef TRANSFORMS_CLI_COMPILER_WORKSPACE_H
#define TRANSFORMS_CLI_COMPILER_WORKSPACE_H

#include "analyzer/base/diagnostic.h"

/* A folder of the workspace that stands in for one of the user's. Both are prefixes of paths. */
struct alias {
  const char *temporary, *original;
};

struct workspace {
  struct diagnostics *diagnostics;
  const char *root;
  struct {
    LIST(struct alias);
  } aliases;
};

/* From here on, a signal that would end Weft ends the program that it is running instead. The same
 * `purpose` gives the same folder if it is free, so that a compiler's cache knows the command. */
bool open_workspace(struct workspace *workspace, struct diagnostics *diagnostics,
                    const char *purpose);
/* Removes the folder. If such a signal came, Weft then dies of it. */
void close_workspace(const struct workspace *workspace);

/* Runs a program and returns its status as a shell would. Its messages are passed on with the
 * user's folders in place of their aliases. */
int run_program(const struct workspace *workspace, struct strings command);

/* What a program prints on standard output; nothing if it cannot be run. */
const char *output_of_program(struct arena *arena, struct strings command);

/* Becomes the program. Returns, with a status, only if it cannot. */
int become_program(struct diagnostics *diagnostics, struct strings command);

#endif
