/* What a mapping and the reports call agents, streams and subgraphs. */
#include "transforms/agents/passes.h"

/* An agent is called after its costliest step. */
static const char *purpose_of(const struct agent *agent) {
  const struct row_step *costliest = NULL;
  EACH (step, agent->stage.steps)
    if (!is_source(step) && step->kind != ROW_SEND &&
        (!costliest || cost_of_step(step) > cost_of_step(costliest)))
      costliest = step;
  if (!costliest)
    return "replicate";
  if (costliest->kind == ROW_KEEP)
    return "store";
  const char *name = costliest->node->intrinsic->name;
  const bool is_morphology = starts_with(name, "erode_") || starts_with(name, "dilate_");
  return !is_morphology ? name : operator_of(costliest->node)->takes_greatest ? "dilate" : "erode";
}

void name_agents(struct arena *arena, const struct subgraph *subgraph,
                 struct agent_numbers *numbers) {
  EACH (agent, subgraph->agents)
    agent->name = format(arena, "%s_%d", purpose_of(agent), ++numbers->agents);
  EACH (stream, subgraph->streams)
    (*stream)->name = format(arena, "line_%d", ++numbers->streams);
}

void name_subgraphs(struct arena *arena, const struct region_plan *plan) {
  EACH (subgraph, plan->subgraphs)
    (*subgraph)->network->name =
        format(arena, "%s_agents_%td", plan->name, subgraph - plan->subgraphs.items + 1);
}
