/* weft_execute(), with another way to run a stage. */
#ifndef WEFT_RUNTIME_EXECUTE_H
#define WEFT_RUNTIME_EXECUTE_H

#include "runtime/image/band.h"

/* Makes the rows of a planned stage, and writes its measures. While nothing has been stored, it
 * may fail the run instead. */
typedef void stage_runner(void *context, struct band_job job);

bool weft_execute_with(struct weft_run *run, stage_runner *runner, void *context);

/* The usual runner, which needs no context. */
void weft_run_bands(void *context, struct band_job job);
/* Writes the measures, from those of the first bands. */
void weft_gather_bands(struct band_job job, size_t count);

#endif
