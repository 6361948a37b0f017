/* weft diff: what `weft rewrite -i` would change. */
#include "transforms/rewrite/diff.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/output.h"

#include <unistd.h>

/* Sources come first: they are what a reviewer reads. */
static bool print_changes(struct invocation *invocation, const void *subject, FILE *stream) {
  const struct changes *changes = subject;
  const bool coloured = !invocation->options[OPTION_OUTPUT].given && wants_colour(STDOUT_FILENO);
  EACH (change, *changes)
    if (!change->generated)
      print_diff(invocation->arena, stream, change, coloured);
  EACH (change, *changes)
    if (change->generated && invocation->options[OPTION_GENERATED].given)
      print_diff(invocation->arena, stream, change, coloured);
  return true;
}

int run_diff(struct invocation *invocation) {
  struct inputs inputs = {0};
  struct changes changes;
  if (!load_inputs(invocation, &inputs) || !translate_inputs(invocation, &inputs, PORTABLE_CORES) ||
      !plan_inputs(invocation, &inputs, NULL, &changes))
    return STATUS_ERROR;
  warn_unless_networks(invocation, &inputs, PLACING_OPTIONS);
  return deliver_printed(invocation, print_changes, &changes) ? STATUS_FINE : STATUS_ERROR;
}
