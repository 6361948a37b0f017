/* Runs the tasks on several threads. */
#ifndef WEFT_RUNTIME_LANES_H
#define WEFT_RUNTIME_LANES_H

#include "runtime/regions/run.h"
#include "runtime/tasks/execution.h"

/* False, before any piece has run, if the arena cannot grow. */
bool weft_run_lanes(struct weft_run *run, struct weft_arena *arena,
                    const struct weft_execution *execution);

/* For a partner: one of the things that the task awaits has happened. */
void weft_release_task(struct weft_team *team, int task);

#endif
