/* A private temporary folder, and the programs that run while it exists. */
#ifndef TRANSFORMS_CLI_PROGRAMS_WORKSPACE_H
#define TRANSFORMS_CLI_PROGRAMS_WORKSPACE_H

#include "analyzer/base/diagnostic.h"

#include <sys/types.h>

/* A folder or file of the workspace that stands in for the user's. Both are prefixes of paths. */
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

/* Of a file or folder in it. */
const char *workspace_path(const struct workspace *workspace, const char *name);

/* Whether such a signal has come. */
bool was_interrupted(void);

/* Removes a file or a folder, as far as it can, and follows no link. */
void remove_tree(const char *path);

enum { STANDARD_STREAMS = 3, INHERITED = -1 };

/* Starts a program with these descriptors as its standard streams. It is sent the signals that
 * would end Weft, until it is waited for. 0, with errno set, if it cannot be run. */
pid_t start_program(struct arena *arena, struct strings command,
                    const int streams[STANDARD_STREAMS]);
/* Whether it has ended, with a status as waitpid() gives it. `options` are waitpid()'s too. */
bool wait_for_program(pid_t child, int *status, int options);

/* Runs a program and returns its status as a shell would. Its messages are passed on with the
 * user's folders in place of their aliases. */
int run_program(const struct workspace *workspace, struct strings command);

/* What a program prints on standard output; nothing if it cannot be run. */
const char *output_of_program(struct arena *arena, struct strings command);
/* The same for standard error. */
const char *messages_of_program(struct arena *arena, struct strings command);

/* Becomes the program. Returns, with a status, only if it cannot. */
int become_program(struct diagnostics *diagnostics, struct strings command);

#endif
