/* A bare task graph, in JSON. */
#ifndef ANALYZER_TASKS_READER_H
#define ANALYZER_TASKS_READER_H

#include "analyzer/base/diagnostic.h"
#include "analyzer/tasks/graph.h"

/* NULL after an error. The file may also change `platform`. */
const struct task_graph *read_task_graph(struct diagnostics *diagnostics, const struct file *file,
                                         struct platform *platform);

#endif
