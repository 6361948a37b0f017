/* A stage as a subgraph: agents that each run some of its steps, joined by streams of rows. */
#ifndef TRANSFORMS_AGENTS_SUBGRAPH_H
#define TRANSFORMS_AGENTS_SUBGRAPH_H

#include "analyzer/network/network.h"
#include "analyzer/platform/timings.h"
#include "transforms/image/rewriting.h"

#include <weft/pacing.h>

struct agent {
  const char *name;
  int parts;          /* the processes that take blocks of its rows in turn */
  int cost;           /* of a row; see costs.c */
  struct stage stage; /* its steps, with lines of its own: receives first, and sends last */
};

struct streams {
  LIST(struct stream *);
};

struct subgraph {
  const struct stage *stage;
  struct {
    LIST(struct agent);
  } agents; /* each after those that it receives from */
  struct streams streams;
  /* Of the model, by the same numbers: */
  struct weft_agent_pace *agent_paces;
  struct weft_stream_pace *stream_paces;

  struct network *network;
};

/* Counts through a file, so that a mapping can name each agent and stream. */
struct agent_numbers {
  int agents, streams;
};

/* Gives each stage of the plan a subgraph. */
void form_agents(struct arena *arena, struct region_plan *plan, struct agent_numbers *numbers);
/* Once the plan has its own name. */
void name_subgraphs(struct arena *arena, const struct region_plan *plan);

/* ---- Its steps, in order ---- */

/* What balancing asks of a step, many times over. */
struct weight {
  int work, transfer; /* see costs.c */
  bool locates;
};

/* The steps that agents share out. Each agent loads for itself whatever it needs of whole images.
 */
struct chain {
  const struct stage *stage;
  struct {
    LIST(const struct step *);
  } steps;
  struct weight *weights;     /* by the stage's steps */
  const struct step **makers; /* by line */
  int *made_at, *last_use;    /* by line: positions among the steps; -1 for what is loaded */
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
bool is_source(const struct step *step);
/* balance.c: the cheapest shares that keep the period, on any number of cores; or none. */
struct shares share_out(struct arena *arena, const struct chain *chain, struct budget budget);
/* wiring.c. A line with several readers gets a replication agent if its maker would otherwise
 * exceed the period, or while there are cores to spare. */
struct subgraph *wire_agents(struct arena *arena, const struct chain *chain, struct shares shares,
                             struct budget budget);
int count_processes(const struct subgraph *subgraph);
/* model.c */
void model_subgraph(struct arena *arena, struct subgraph *subgraph, int width);
/* A twin of its network for one image, with the work in its scripts; loads are a pixel's work. */
struct network *model_frame(struct arena *arena, const struct subgraph *subgraph,
                            struct frame_size size);

/* costs.c */
int cost_of_step(const struct step *step);
/* Of sending, or of receiving, a line that this step makes. */
int cost_of_transfer(const struct step *maker);
struct weight weight_of(const struct step *step);
int packed_reach_of(const struct step *maker);

#endif
