/* weft diff: what `weft rewrite -i` would change. */
#include "transforms/rewrite/diff.h"
#include "transforms/cli/inputs.h"

#include <unistd.h>

int run_diff(struct invocation *invocation) {
  struct inputs inputs = {0};
  struct changes changes;
  if (!load_inputs(invocation, &inputs) || !translate_inputs(invocation, &inputs, PORTABLE_CORES) ||
      !plan_inputs(invocation, &inputs, NULL, &changes))
    return STATUS_ERROR;
  flush_diagnostics(invocation);

  /* Sources come first: they are what a reviewer reads. */
  const bool coloured = wants_colour(STDOUT_FILENO);
  EACH (change, changes)
    if (!change->generated)
      print_diff(invocation->arena, stdout, change, coloured);
  EACH (change, changes)
    if (change->generated && invocation->options[OPTION_GENERATED].given)
      print_diff(invocation->arena, stdout, change, coloured);
  return STATUS_FINE;
}
