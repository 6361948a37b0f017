/* The part of a task region that is for GPUs. */
#ifndef TRANSFORMS_EMIT_CUDA_LOOPS_H
#define TRANSFORMS_EMIT_CUDA_LOOPS_H

#include "transforms/emit/tasks/printer.h"
#include "transforms/tasks/gpu/plan.h"

/* loops.c: prints a piece's kernel into `device`. The structs that it shares with the host go to
 * both files, and the function that fills its argument to the host's. */
void print_loop_kernel(struct task_printer *host, struct text *device, const struct piece *piece);
/* Whether the workers leave states, NAME_state. */
bool has_worker_state(const struct piece *piece);

/* placement.c: prints all the rest, and returns the call that runs the tasks. */
const char *print_offload(struct task_printer *printer, struct text *device);

#endif
