/* The kernel of a split loop. */
#ifndef TRANSFORMS_EMIT_CUDA_LOOPS_H
#define TRANSFORMS_EMIT_CUDA_LOOPS_H

#include "transforms/emit/tasks/printer.h"
#include "transforms/tasks/gpu/plan.h"

/* Prints a piece's kernel into `device`. The structs that it shares with the host go to
 * both files, and the function that fills its argument to the host's. */
void print_loop_kernel(struct task_printer *host, struct text *device, const struct piece *piece);
/* Whether the workers leave states, NAME_state. */
bool has_worker_state(const struct piece *piece);

#endif
