/* The cpu target's parts, on which the other targets build. */
#ifndef TRANSFORMS_EMIT_CPU_CPU_H
#define TRANSFORMS_EMIT_CPU_CPU_H

#include "transforms/emit/emitter.h"

image_printer print_images_for_cores;
task_call_printer print_call_of_pool;
network_start_printer print_start_on_pool;

/* Adds an image region's function NAME_suffix, and returns its kernels. */
const char *print_for_cores(struct text *functions, const struct region_plan *plan,
                            const struct signature *signature, const char *suffix);

#endif
