/* The task graphs of regions, for `weft graph`. */
#ifndef TRANSFORMS_REPORT_GRAPH_TASK_GRAPHS_H
#define TRANSFORMS_REPORT_GRAPH_TASK_GRAPHS_H

#include "transforms/translate.h"

#include <jansson.h>

/* Those of all the files, in order. */
struct task_models all_task_models(struct arena *arena, const struct translations *translations);

/* Where the region is, and its name. */
const char *model_title(struct arena *arena, const struct task_model *model);
/* The same with the size of its graph, and why it stays serial if it does. */
const char *model_heading(struct arena *arena, const struct task_model *model);
const char *task_notes(struct arena *arena, const struct shown_task *task);
const char *edge_variables(struct arena *arena, const struct shown_edge *edge);

void print_task_graph(FILE *stream, struct arena *arena, const struct task_model *model);
json_t *task_graph_as_json(struct arena *arena, const struct task_model *model);

#endif
