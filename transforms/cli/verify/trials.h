/* Runs a program again and again from the same start, with some of its regions switched off. */
#ifndef TRANSFORMS_CLI_VERIFY_TRIALS_H
#define TRANSFORMS_CLI_VERIFY_TRIALS_H

#include "transforms/cli/programs/capture.h"
#include "transforms/cli/programs/workspace.h"
#include "transforms/cli/verify/journal.h"
#include "transforms/cli/verify/snapshot.h"

/* Values of WEFT_OFF. */
#define ALL_REGIONS_OFF "1"
#define NO_REGION_OFF ""

/* All that a run did. */
struct trial_outcome {
  struct ending ending;
  const char *printed[PRINTED_COUNT]; /* the files that hold its streams */
  struct journal journal;
  struct snapshot outputs;
};

struct trials {
  struct diagnostics *diagnostics;
  struct strings command;
  struct workspace workspace;
  struct replay input;
  struct watched watched;
  struct snapshot start;          /* the outputs as the user had them */
  struct trial_outcome reference; /* of the first run, which takes the original code */
  int count;
  bool failed; /* after an error or an interrupt; nothing more is run */
};

/* Makes the reference run, or fails. Unless it returns false, close_trials() must follow. */
bool open_trials(struct trials *trials, struct diagnostics *diagnostics, struct strings command,
                 struct strings outputs);

/* The files of an outcome last until the next trial. */
bool run_trial(struct trials *trials, const char *switched_off, struct trial_outcome *outcome);

/* Leaves the outputs of the last run; or, if the trials failed, as the user had them. */
void close_trials(struct trials *trials);

#endif
