/* A region on its way through the passes to a plan. */
#ifndef TRANSFORMS_IMAGE_REWRITING_H
#define TRANSFORMS_IMAGE_REWRITING_H

#include "transforms/image/tiles.h"
#include "transforms/image/wishes.h"
#include "transforms/report/graph/sketch.h"

/* What one target runs. */
struct version {
  struct plan plan;
  struct nodes nodes; /* all that are left */
  struct kernels kernels;
  struct tile_kernels tile_kernels;
  unsigned library_kernels; /* a bit for each weft_library_kernel */
};

struct subgraphs {
  LIST(struct subgraph *);
};

struct region_plan {
  const char *name; /* as the guard spells it */
  const struct region *region;
  struct sketch before, after;
  struct version for_cores;
  const struct version *for_gpus; /* NULL if it has none */
  struct subgraphs subgraphs;     /* one for each stage, if those are agents */
  struct image_wishes wishes;
  struct nodes arguments; /* what the guard passes */
  struct nodes exits;     /* one for each different way to go on */
  int cost;               /* a rough measure of its work, for comparisons */
};

struct region_plans {
  LIST(struct region_plan *);
};

struct region_plan *plan_region(const struct region *region, struct image_wishes wishes);
/* Which of the plan's exits stands for this one. */
size_t exit_number(const struct region_plan *plan, const struct node *exit);
/* Whether the guard can spell the value itself, so that the region need not pass it. */
bool is_literal(const struct node *value);

#endif
