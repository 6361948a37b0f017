/* What the files of `weft graph` share. */
#ifndef TRANSFORMS_REPORT_GRAPH_MODELS_H
#define TRANSFORMS_REPORT_GRAPH_MODELS_H

#include "transforms/image/rewriting.h"
#include "transforms/report/graph/graph.h"
#include "transforms/report/graph/network_graphs.h"
#include "transforms/report/graph/task_graphs.h"

/* A region's image DAG, before or after the passes. */
struct image_view {
  const struct region_plan *plan;
  const struct sketch *sketch;
  const char *moment;
};

struct image_views {
  LIST(struct image_view);
};

/* Those of all the files. */
struct models {
  struct region_plans regions;
  struct image_views images; /* of those regions */
  struct task_models tasks;
  struct networks networks;
};

/* image_graphs.c */
/* The sketch after the passes, in the stages that run. */
const struct sketch *with_final_stages(struct arena *arena, const struct region_plan *plan);
void add_image_views(struct arena *arena, struct image_views *views, const struct region_plan *plan,
                     enum graph_moment moments);
const char *image_heading(struct arena *arena, const struct image_view *view);
void print_image_graph(FILE *stream, struct arena *arena, const struct image_view *view);

/* drawing.c. In DOT or SVG; false if Graphviz could not draw them. */
bool draw_models(FILE *stream, struct arena *arena, const struct models *models, bool as_svg);

#endif
