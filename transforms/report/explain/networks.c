/* What --explain says of networks. */
#include "transforms/report/networks/verdicts.h"
#include "transforms/report/networks/words.h"

void explain_network(struct diagnostics *diagnostics, const struct network *network) {
  struct arena *arena = diagnostics->arena;
  struct map said = {0};
  tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_REMARK, network->place, "rewritten as %s: %s",
            network->name, describe_size(arena, network));
  if (network->shape.subject)
    diagnose(diagnostics, SEVERITY_NOTE, network->shape.place, "%s",
             describe_obscurity(arena, network->shape));
  EACH (process, network->processes) {
    const struct process_kind *kind = process->kind;
    void **slot = map_address_slot(arena, &said, kind);
    if (!*slot && kind->traits & WEFT_OWN_THREAD)
      diagnose(diagnostics, SEVERITY_NOTE, kind->conduct->blocking,
               "'%s' has a thread of its own, since this may block or needs its thread",
               kind->name);
    *slot = arena;
  }
}
