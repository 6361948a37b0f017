/* weft rewrite: writes the rewrite, checks it or undoes it. */
#include "transforms/cli/deployment.h"

static bool has_one_mode(struct invocation *invocation) {
  static const enum option modes[] = {OPTION_FOLDER, OPTION_IN_PLACE, OPTION_CHECK, OPTION_UNDO};
  int given = 0;
  for (size_t index = 0; index < COUNT(modes); index++)
    given += invocation->options[modes[index]].given;
  return given == 1 || reject(invocation, "choose one of -o DIR (write copies), -i (rewrite in "
                                          "place), --check and --undo");
}

static int report_stale(struct invocation *invocation, struct changes changes) {
  EACH (change, changes) {
    const char *state = !change->before ? "missing" : change->after ? "stale" : "no longer needed";
    diagnose(&invocation->diagnostics, SEVERITY_WARNING, (struct place){0}, "%s is %s",
             change->path, state);
  }
  if (!changes.count)
    return STATUS_FINE;
  diagnose(&invocation->diagnostics, SEVERITY_NOTE, (struct place){0},
           "`weft rewrite -i%s` brings the rewrite up to date",
           invocation->options[OPTION_TO].choice == TARGET_CPU
               ? ""
               : format(invocation->arena, " --to %s", invocation->options[OPTION_TO].value));
  return STATUS_FINDING;
}

int run_rewrite(struct invocation *invocation) {
  const struct setting *options = invocation->options;
  struct inputs inputs = {0};
  if (!has_one_mode(invocation) || !load_inputs(invocation, &inputs))
    return STATUS_ERROR;
  /* Undoing is a rewrite that inserts nothing, so it also serves a file that does not parse. */
  if (!options[OPTION_UNDO].given && !translate_inputs(invocation, &inputs, PORTABLE_CORES))
    return STATUS_ERROR;
  struct changes changes;
  if (!plan_inputs(invocation, &inputs, options[OPTION_FOLDER].value, &changes) ||
      !plan_mcapi_folder(invocation, &inputs, &changes))
    return STATUS_ERROR;
  if (options[OPTION_CHECK].given)
    return report_stale(invocation, changes);
  return apply_changes(&invocation->diagnostics, changes) ? STATUS_FINE : STATUS_ERROR;
}
