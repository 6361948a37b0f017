/* A task graph in JSON, as a command's only file. */
#ifndef TRANSFORMS_CLI_INPUTS_BARE_GRAPH_H
#define TRANSFORMS_CLI_INPUTS_BARE_GRAPH_H

#include "analyzer/tasks/graph.h"
#include "transforms/cli/invocation.h"

struct bare_graph {
  const struct file *file;
  const struct task_graph *graph;
  struct platform platform; /* as the options say, or else the file */
};

/* False after an error. */
bool load_bare_graph(struct invocation *invocation, struct bare_graph *bare);

#endif
