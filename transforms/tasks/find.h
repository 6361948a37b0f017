/* The task regions of one function. */
#ifndef TRANSFORMS_TASKS_FIND_H
#define TRANSFORMS_TASKS_FIND_H

#include "analyzer/eval/evaluate.h"
#include "transforms/tasks/model.h"
#include "transforms/tasks/wishes.h"

struct task_plan;

struct task_findings {
  const struct function *function;
  struct {
    LIST(struct task_plan *);
  } plans; /* those that stay serial too */
  int region_count;
  struct diagnostics remarks; /* on each loop, and on what stays serial */
  struct {
    LIST(const struct function *);
  } callees; /* of the statements that no plan holds, which are to be searched in turn */
  struct units relied_on;
  bool uses_plain_char;
  bool is_hindered; /* something other than its size keeps some code serial */
};

struct task_search {
  struct arena *arena;
  struct effects *effects;
  const struct task_wishes *wishes;
  /* Whether a statement has a guard around it already, and whether a function may be given one. */
  bool (*is_taken)(const struct task_search *search, const struct function *function,
                   const struct statement *statement);
  bool (*may_enter)(const struct task_search *search, const struct function *caller,
                    const struct function *callee);
  const void *context;
  struct map bodies; /* the findings, by function */
};

/* In the whole body. */
struct task_findings *find_tasks(struct task_search *search, const struct function *function);
/* In the blocks that follow `#pragma weft tasks`. */
struct task_findings *find_marked_tasks(struct task_search *search,
                                        const struct function *function);

bool is_task_region(const struct task_plan *plan);
/* Makes the schedule and, for a region, the code that is to be printed. */
struct task_model finish_tasks(struct task_plan *plan, const char *name);
/* Whether the work that its regions share is written in the function, rather than in its helpers.
 */
bool has_own_parallel_work(const struct task_findings *findings);

#endif
