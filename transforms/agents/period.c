/* The slowest agent sets the pace of all. So a stage gets the shortest period that its cores can
 * keep. Costs are only estimates, so cores that are left relieve the agents that are nearly as
 * slow. */
#include "transforms/agents/passes.h"

#include <limits.h>

/* At the first price, a load of 70% of the period is worth halving. The last buys the
 * fewest cores. */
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

static bool can_keep(const struct chain *chain, int period, int cores) {
  struct arena scratch = {0};
  const struct budget budget = {period, cores, CORE_PRICES[COUNT(CORE_PRICES) - 1]};
  const bool fits = try_budget(&scratch, chain, budget);
  arena_free(&scratch);
  return fits;
}

/* One agent that does every step, and transfers nothing, keeps the longest. */
static int shortest_period(const struct chain *chain, int cores) {
  int too_short = 0, period = cost_of_stage(chain->stage);
  while (period - too_short > 1) {
    const int middle = too_short + (period - too_short) / 2;
    *(can_keep(chain, middle, cores) ? &period : &too_short) = middle;
  }
  return period;
}

/* A fused kernel is the cheapest way to do its work, but may alone be slower than the period that
 * the cores could keep. Smaller ones are taken if they gain a quarter. */
struct tempo choose_tempo(const struct stage *stage, int cores) {
  static const int LIMITS[] = {MOST_KERNEL_MEMBERS, 12, 6, 3, 1};
  const int ideal = cost_of_stage(stage) / cores;
  struct tempo chosen = {0};
  int to_beat = INT_MAX;
  for (size_t index = 0; index < COUNT(LIMITS) && to_beat > ideal; index++) {
    struct arena scratch = {0};
    struct stage trial = *stage;
    if (LIMITS[index] < MOST_KERNEL_MEMBERS)
      fuse_stage(&scratch, &trial, &(struct kernels){0}, LIMITS[index]);
    const struct chain chain = order_steps(&scratch, &trial);
    const int period = shortest_period(&chain, cores);
    if (period < to_beat) {
      chosen = (struct tempo){LIMITS[index], period};
      to_beat = period - period / 4;
    }
    arena_free(&scratch);
  }
  return chosen;
}

struct subgraph *keep_period(struct arena *arena, const struct stage *stage, int period,
                             int cores) {
  const struct chain chain = order_steps(arena, stage);
  struct subgraph *subgraph = NULL;
  for (const double *price = CORE_PRICES; !subgraph; price++)
    subgraph = try_budget(arena, &chain, (struct budget){period, cores, *price});
  return subgraph;
}
