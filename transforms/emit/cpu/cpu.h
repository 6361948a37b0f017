/* The cpu target: an image region's kernels, and the function that runs its plan. */
#ifndef TRANSFORMS_EMIT_CPU_CPU_H
#define TRANSFORMS_EMIT_CPU_CPU_H

#include "transforms/emit/images/printer.h"

/* stages.c: adds the function NAME_suffix, and returns the kernels. */
const char *print_for_cores(struct text *functions, const struct region_plan *plan,
                            const struct signature *signature, const char *suffix);

/* kernels.c */
const char *kernel_name(struct arena *arena, const struct region_plan *plan,
                        const struct kernel *kernel);
void print_kernel(struct text *text, const char *name, const struct kernel *kernel);
void print_kernel_table(struct text *text, const char *name, const struct kernel *kernel);

#endif
