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

int count_processes(const struct subgraph *subgraph);
/* A twin of its network for one image, with the work in its scripts; loads are a pixel's work. */
struct network *model_frame(struct arena *arena, const struct subgraph *subgraph,
                            struct frame_size size);

/* Of the line that a step makes; -1 unless that is a packed mask. */
int packed_reach_of(const struct row_step *maker);

#endif
