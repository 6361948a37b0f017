#include "transforms/cli/verify/trials.h"

#include "transforms/rewrite/files.h"

#include <stdlib.h>

/* Every run has the same folder, so that WEFT_OFF is all that its environment differs in. */
static const char *run_folder(const struct trials *trials) {
  return workspace_path(&trials->workspace, "run/");
}

static bool execute(struct trials *trials, const char *switched_off, struct ending *ending) {
  struct diagnostics *diagnostics = trials->diagnostics;
  const char *folder = run_folder(trials);
  remove_tree(folder);
  if (mkdir(folder, 0700) != 0 || setenv("WEFT_OFF", switched_off, true) != 0)
    return file_error(diagnostics, "write", folder);
  if (!start_journal(diagnostics, folder) || was_interrupted())
    return false;
  trials->count++;
  return capture_run(diagnostics, trials->command, &trials->input, folder, 0, ending);
}

static bool collect(const struct trials *trials, const char *folder, const char *store,
                    struct trial_outcome *outcome) {
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    outcome->printed[stream] = path_from(trials->diagnostics->arena, folder, printed_names[stream]);
  return read_journal(trials->diagnostics, folder, &outcome->journal) &&
         take_snapshot(trials->diagnostics, &trials->watched, store, &outcome->outputs);
}

static bool run_reference(struct trials *trials) {
  struct trial_outcome *reference = &trials->reference;
  const char *folder = workspace_path(&trials->workspace, "reference/");
  if (!execute(trials, ALL_REGIONS_OFF, &reference->ending))
    return false;
  if (rename(run_folder(trials), folder) != 0)
    return file_error(trials->diagnostics, "write", folder);
  if (!collect(trials, folder, workspace_path(&trials->workspace, "expected"), reference))
    return false;
  if (count_regions_run(reference->journal.regions) == 0)
    return true;
  diagnose(trials->diagnostics, SEVERITY_ERROR, (struct place){0},
           "regions ran under WEFT_OFF=1; %s must pass that variable on unchanged",
           trials->command.items[0]);
  return false;
}

static bool prepare(struct trials *trials, struct strings outputs) {
  struct diagnostics *diagnostics = trials->diagnostics;
  const char *spool = workspace_path(&trials->workspace, "stdin");
  unsetenv("WEFT_STATS"); /* its lines would differ */
  return (open_replay(&trials->input, spool) || file_error(diagnostics, "write", spool)) &&
         watch_outputs(diagnostics, outputs, trials->workspace.root, &trials->watched) &&
         take_snapshot(diagnostics, &trials->watched, workspace_path(&trials->workspace, "saved"),
                       &trials->start);
}

bool open_trials(struct trials *trials, struct diagnostics *diagnostics, struct strings command,
                 struct strings outputs) {
  *trials =
      (struct trials){.diagnostics = diagnostics, .command = command, .input = examine_input()};
  if (!open_workspace(&trials->workspace, diagnostics, "verify"))
    return false;
  trials->failed = !prepare(trials, outputs) || !run_reference(trials);
  return true;
}

bool run_trial(struct trials *trials, const char *switched_off, struct trial_outcome *outcome) {
  *outcome = (struct trial_outcome){0};
  trials->failed = trials->failed || has_errors(trials->diagnostics) ||
                   !restore_snapshot(trials->diagnostics, &trials->watched, &trials->start) ||
                   !execute(trials, switched_off, &outcome->ending) ||
                   !collect(trials, run_folder(trials), NULL, outcome);
  return !trials->failed;
}

/* The records go first, in case it was they that filled the disk. */
static bool undo_runs(const struct trials *trials) {
  static const char *const records[] = {"stdin", "run", "reference", "expected"};
  for (size_t index = 0; index < COUNT(records); index++)
    remove_tree(workspace_path(&trials->workspace, records[index]));
  return restore_snapshot(trials->diagnostics, &trials->watched, &trials->start);
}

void close_trials(struct trials *trials) {
  close_replay(&trials->input);
  trials->failed |= has_errors(trials->diagnostics) || was_interrupted();
  if (!trials->failed || trials->count == 0 || undo_runs(trials))
    close_workspace(&trials->workspace);
  else
    diagnose(trials->diagnostics, SEVERITY_NOTE, (struct place){0},
             "the outputs as they were before are kept in %s",
             workspace_path(&trials->workspace, "saved"));
}
