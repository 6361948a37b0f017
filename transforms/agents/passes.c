/* From each stage of a plan to its agents. */
#include "transforms/agents/passes.h"

static struct subgraph *form_subgraph(struct arena *arena, struct region_plan *plan,
                                      struct stage *stage, struct agent_numbers *numbers) {
  const int cores = plan->wishes.agent_cores;
  /* It tries kernels apart from the plan's, so that only those of its choice are printed. */
  const struct tempo tempo = choose_tempo(stage, cores);
  fuse_stage(arena, stage, &plan->for_cores.kernels, tempo.member_limit);
  /* order.c lines the steps up, balance.c cuts them into shares, and wiring.c joins those. */
  struct subgraph *subgraph = keep_period(arena, stage, tempo.period, cores);
  name_agents(arena, subgraph, numbers);
  EACH (agent, subgraph->agents)
    fold_repeats(&agent->stage);                            /* now that each has lines of its own */
  model_subgraph(arena, subgraph, plan->wishes.line_width); /* wants the names */
  return subgraph;
}

static void form_in_block(struct arena *arena, struct region_plan *plan,
                          const struct block_plan *block, struct agent_numbers *numbers) {
  EACH (item, *block) {
    EACH (stage, item->stages) {
      struct subgraph *subgraph = form_subgraph(arena, plan, stage, numbers);
      stage->subgraph = subgraph;
      APPEND(arena, &plan->subgraphs, subgraph);
    }
    for (size_t index = 0; index < COUNT(item->blocks) && item->blocks[index]; index++)
      form_in_block(arena, plan, item->blocks[index], numbers);
  }
}

void form_agents(struct arena *arena, struct region_plan *plan, struct agent_numbers *numbers) {
  plan->for_cores.kernels = (struct kernels){0};
  form_in_block(arena, plan, plan->for_cores.plan.top, numbers);
}
