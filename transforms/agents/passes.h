/* What the passes that form agents share. passes.c has their order. */
#ifndef TRANSFORMS_AGENTS_PASSES_H
#define TRANSFORMS_AGENTS_PASSES_H

#include "transforms/agents/subgraph.h"

/* What balancing asks of a step, many times over. */
struct weight {
  int work, transfer; /* see costs.c */
  bool locates;
};

/* The steps that agents share out. Each agent loads for itself whatever it needs of
 * whole images. */
struct chain {
  const struct stage *stage;
  struct {
    LIST(const struct row_step *);
  } steps;
  struct weight *weights;         /* by the stage's steps */
  const struct row_step **makers; /* by line */
  int *made_at, *last_use;        /* by line: positions among the steps; -1 for what is loaded */
};

/* The steps from `first` up to `end`. */
struct share_of_chain {
  int first, end, parts;
};

struct shares {
  LIST(struct share_of_chain);
};

struct budget {
  int period; /* the most that a core may spend on a row */
  int cores;
  double core_price; /* against the sum of the squares of the cores' loads, in periods */
};

/* order.c */
struct chain order_steps(struct arena *arena, const struct stage *stage);
bool is_source(const struct row_step *step);
/* balance.c: the cheapest shares that keep the period, on any number of cores; or none. */
struct shares share_out(struct arena *arena, const struct chain *chain, struct budget budget);
/* wiring.c. A line with several readers gets a replication agent if its maker would otherwise
 * exceed the period, or while there are cores to spare. */
struct subgraph *wire_agents(struct arena *arena, const struct chain *chain, struct shares shares,
                             struct budget budget);
/* period.c */
struct tempo {
  int member_limit; /* of a kernel */
  int period;
};

/* The stage has been fused as far as it can be. */
struct tempo choose_tempo(const struct stage *stage, int cores);
/* The stage has been fused to the tempo's limit, so its cores can keep the period. */
struct subgraph *keep_period(struct arena *arena, const struct stage *stage, int period, int cores);

/* names.c */
void name_agents(struct arena *arena, const struct subgraph *subgraph,
                 struct agent_numbers *numbers);

/* model.c */
void model_subgraph(struct arena *arena, struct subgraph *subgraph, int width);

/* costs.c */
int cost_of_step(const struct row_step *step);
/* Of sending, or of receiving, a line that this step makes. */
int cost_of_transfer(const struct row_step *maker);
struct weight weight_of(const struct row_step *step);

#endif
