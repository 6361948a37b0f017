/* Task regions, in words. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_TASKS_H
#define TRANSFORMS_REPORT_EXPLAIN_TASKS_H

#include "transforms/tasks/find.h"
#include "transforms/translate.h"

/* Of a finished plan: its tasks and what it assumes, for a remark or for a comment in C. */
const char *describe_tasks(struct arena *arena, const struct task_plan *plan, bool is_comment);
void explain_task_region(struct translation *translation, const struct task_plan *plan);
void explain_task_findings(struct diagnostics *diagnostics, const struct task_findings *findings);

#endif
