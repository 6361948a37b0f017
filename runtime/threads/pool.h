/* The one pool of worker threads. Workers start when first needed, and end when libweft is
 * unloaded. */
#ifndef WEFT_RUNTIME_POOL_H
#define WEFT_RUNTIME_POOL_H

#include <stddef.h>

enum {
  WEFT_UNLIMITED_STACK = 256 << 20
}; /* of a worker or a process, under `ulimit -s unlimited` */

typedef void weft_job_function(void *context, size_t index);

/* Calls `function` once for each index below `count`, and returns when all calls have. The caller
 * works too, helped by whichever workers are idle, so a call may wait only for one that has
 * begun. It may be called from any thread, and from inside a job.
 *
 * Each thread starts with its own run of the indices, the same in every job, and so finds in its
 * cache what it wrote in the job before. Then it helps with the others'. */
void weft_parallel(size_t count, weft_job_function *function, void *context);

#endif
