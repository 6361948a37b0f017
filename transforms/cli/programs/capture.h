/* Runs the program once, feeding its input and keeping what it prints. */
#ifndef TRANSFORMS_CLI_PROGRAMS_CAPTURE_H
#define TRANSFORMS_CLI_PROGRAMS_CAPTURE_H

#include "analyzer/base/diagnostic.h"
#include "transforms/cli/programs/replay.h"

enum printed_stream { PRINTED_OUTPUT, PRINTED_ERRORS, PRINTED_COUNT };

/* "stdout" or "stderr", which is also the name of the file that holds it. */
extern const char *const printed_names[PRINTED_COUNT];

struct ending {
  int status; /* as waitpid() gives it */
  double seconds;
  bool is_late; /* it was killed at its limit */
};

/* The run lasts until the program has ended and nothing holds its stdout or stderr, so that it
 * takes in what a script starts in the background; but no more than `limit` seconds, unless that is
 * 0. False after an error or an interrupt. */
bool capture_run(struct diagnostics *diagnostics, struct strings command, struct replay *input,
                 const char *folder, double limit, struct ending *ending);

/* "exit status 1", "signal 11 (Segmentation fault)". */
const char *describe_status(struct arena *arena, int status);

#endif
