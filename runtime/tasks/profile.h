/* The times of instrumented regions, which go to $WEFT_PROFILE at exit. */
#ifndef WEFT_RUNTIME_PROFILE_H
#define WEFT_RUNTIME_PROFILE_H

#include "runtime/tasks/execution.h"

/* Adds a finished execution that was timed. */
void weft_add_to_profile(const char *region, const struct weft_execution *execution);

#endif
