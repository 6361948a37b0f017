#include "transforms/network/dol_sources.h"

#include "transforms/image/choose.h"
#include "transforms/network/placement.h"
#include "transforms/project/glance.h"
#include "transforms/project/task_files.h"

struct translations *sources_worth_translating(struct arena *arena, struct translation *application,
                                               const struct request *request) {
  bool is_worth = request->tasks.wants_advice && application->wrappers.count;
  struct translations *sources = NEW(arena, struct translations, 0);
  EACH (wrapper, application->wrappers) {
    const struct translation *source = wrapper->rewrite;
    is_worth = is_worth || may_hold_wish(source->file, &request->tasks.functions) ||
               may_concern_weft(source->file, &source->flags);
    APPEND(arena, sources, *source);
  }
  for (size_t index = 0; index < sources->count; index++)
    application->wrappers.items[index].rewrite = &sources->items[index];
  return is_worth ? sources : NULL;
}

/* One command compiles all of them, and the mapping names only what the XML declares. */
const struct request *request_for_sources(struct arena *arena, const struct request *request) {
  struct request *result = arena_copy(arena, request, sizeof *request);
  result->is_apart = false;
  if (request->placement) {
    struct placement_wishes *wishes = arena_copy(arena, request->placement, sizeof *wishes);
    wishes->mapping = NULL;
    result->placement = wishes;
  }
  return result;
}

/* A source that cannot be rewritten is still compiled as it is. */
static void adopt_messages(struct translation *application, const struct translation *source) {
  EACH (diagnostic, source->diagnostics) {
    struct diagnostic softened = *diagnostic;
    if (softened.severity == SEVERITY_ERROR && !source->has_faulty_network)
      softened.severity = SEVERITY_UNMET;
    APPEND(application->diagnostics.arena, &application->diagnostics, softened);
  }
  application->has_faulty_network |= source->has_faulty_network;
}

void adopt_findings(struct translation *application, const struct translations *sources) {
  struct arena *arena = application->diagnostics.arena;
  EACH (source, *sources) {
    adopt_messages(application, source);
    EACH (region, *source->regions)
      APPEND(arena, application->regions, *region);
    EACH (model, source->task_models)
      APPEND(arena, &application->task_models, *model);
    EACH (network, source->networks)
      APPEND(arena, &application->networks, *network);
    EACH (function, source->functions)
      APPEND(arena, &application->functions, *function);
    application->share.operations += source->share.operations;
    application->share.rewritten += source->share.rewritten;
    application->has_pragmas |= source->has_pragmas;
  }
}
