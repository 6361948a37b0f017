/* A task region for the pool: its pieces, its graph, and the function that tests and runs them. */
#ifndef TRANSFORMS_EMIT_TASKS_TASKS_H
#define TRANSFORMS_EMIT_TASKS_TASKS_H

#include "transforms/emit/emitter.h"
#include "transforms/tasks/find.h"

/* `fingerprints` names a function for each other file whose helpers must be the ones linked. */
struct region_code emit_task_region(struct arena *arena, const struct emitter *emitter,
                                    const struct task_plan *plan,
                                    const struct strings *fingerprints);

#endif
