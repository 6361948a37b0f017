/* The slowest agent sets the pace of all. So a stage gets the shortest period that its cores can
 * keep. Costs are only estimates, so cores that are left relieve the agents that are nearly as
 * slow. */
#include "transforms/agents/subgraph.h"

#include <limits.h>

struct former {
  struct arena *arena;
  struct image_wishes wishes;
  struct agent_numbers *numbers;
  struct subgraphs *subgraphs;
  struct kernels *kernels;
};

/* At the first price, a load of 70% of the period is worth halving. The last buys the fewest cores.
 */
static const double CORE_PRICES[] = {0.25, 0.5, 1, 1e6};

/* NULL if that takes more than the cores. */
static struct subgraph *try_budget(struct arena *arena, const struct chain *chain,
                                   struct budget budget) {
  const struct shares shares = share_out(arena, chain, budget);
  struct subgraph *subgraph = wire_agents(arena, chain, shares, budget);
  return shares.count && count_processes(subgraph) <= budget.cores ? subgraph : NULL;
}

static int cost_of_stage(const struct stage *stage) {
  int cost = 0;
  EACH (step, stage->steps)
    cost += cost_of_step(step);
  return cost;
}

static int shortest_period(const struct chain *chain, int cores) {
  int too_short = 0, period = cost_of_stage(chain->stage);
  while (period - too_short > 1) {
    struct arena scratch = {0};
    const struct budget budget = {too_short + (period - too_short) / 2, cores,
                                  CORE_PRICES[COUNT(CORE_PRICES) - 1]};
    *(try_budget(&scratch, chain, budget) ? &period : &too_short) = budget.period;
    arena_free(&scratch);
  }
  return period;
}

/* A fused kernel is the cheapest way to do its work, but may alone be slower than the period that
 * the cores could keep. Smaller ones are taken if they gain a quarter. */
static int choose_member_limit(const struct stage *fused, int cores) {
  static const int LIMITS[] = {MOST_KERNEL_MEMBERS, 12, 6, 3, 1};
  const int ideal = cost_of_stage(fused) / cores;
  int chosen = 0, to_beat = INT_MAX;
  for (size_t index = 0; index < COUNT(LIMITS) && to_beat > ideal; index++) {
    struct arena scratch = {0};
    struct stage stage = *fused;
    fuse_stage(&scratch, &stage, &(struct kernels){0}, LIMITS[index]);
    const struct chain chain = order_steps(&scratch, &stage);
    const int period = shortest_period(&chain, cores);
    if (period < to_beat) {
      chosen = LIMITS[index];
      to_beat = period - period / 4;
    }
    arena_free(&scratch);
  }
  return chosen;
}

static struct subgraph *balance(struct arena *arena, const struct stage *stage, int cores) {
  const struct chain chain = order_steps(arena, stage);
  const int period = shortest_period(&chain, cores);
  struct subgraph *subgraph = NULL;
  for (const double *price = CORE_PRICES; !subgraph; price++)
    subgraph = try_budget(arena, &chain, (struct budget){period, cores, *price});
  return subgraph;
}

/* An agent is called after its costliest step. */
static const char *purpose_of(const struct agent *agent) {
  const struct step *costliest = NULL;
  EACH (step, agent->stage.steps)
    if (!is_source(step) && step->kind != STEP_SEND &&
        (!costliest || cost_of_step(step) > cost_of_step(costliest)))
      costliest = step;
  if (!costliest)
    return "replicate";
  if (costliest->kind == STEP_KEEP)
    return "store";
  const char *name = costliest->node->intrinsic->name;
  const bool is_morphology = starts_with(name, "erode_") || starts_with(name, "dilate_");
  return !is_morphology ? name : operator_of(costliest->node)->takes_greatest ? "dilate" : "erode";
}

static void form_subgraph(struct former *former, struct stage *stage) {
  struct arena *arena = former->arena;
  const int cores = former->wishes.agent_cores;
  fuse_stage(arena, stage, former->kernels, choose_member_limit(stage, cores));
  struct subgraph *subgraph = balance(arena, stage, cores);
  EACH (agent, subgraph->agents) {
    agent->name = format(arena, "%s_%d", purpose_of(agent), ++former->numbers->agents);
    fold_repeats(&agent->stage);
  }
  EACH (stream, subgraph->streams)
    (*stream)->name = format(arena, "line_%d", ++former->numbers->streams);
  model_subgraph(arena, subgraph, former->wishes.line_width);
  stage->subgraph = subgraph;
  APPEND(arena, former->subgraphs, subgraph);
}

static void form_in_block(struct former *former, const struct block_plan *block) {
  EACH (item, *block) {
    EACH (stage, item->stages)
      form_subgraph(former, stage);
    for (size_t index = 0; index < COUNT(item->blocks) && item->blocks[index]; index++)
      form_in_block(former, item->blocks[index]);
  }
}

void form_agents(struct arena *arena, struct region_plan *plan, struct agent_numbers *numbers) {
  struct former former = {arena, plan->wishes, numbers, &plan->subgraphs, &plan->for_cores.kernels};
  plan->for_cores.kernels = (struct kernels){0};
  form_in_block(&former, plan->for_cores.plan.top);
}

void name_subgraphs(struct arena *arena, const struct region_plan *plan) {
  EACH (subgraph, plan->subgraphs)
    (*subgraph)->network->name =
        format(arena, "%s_agents_%td", plan->name, subgraph - plan->subgraphs.items + 1);
}
