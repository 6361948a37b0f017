/* Decides how many threads work, and how split tasks are cut into parts and strips. */
#ifndef WEFT_RUNTIME_CUTS_H
#define WEFT_RUNTIME_CUTS_H

#include "runtime/tasks/execution.h"

/* Fills in `cuts` and `thread_count`. */
void weft_cut_tasks(struct weft_execution *execution);

/* The first trip of a part, or the number of trips for the part after the last. */
long weft_part_start(const struct weft_cut *cut, int part);

#endif
