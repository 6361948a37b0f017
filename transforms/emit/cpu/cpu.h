/* The cpu target: an image region's kernels, and the function that runs its plan. */
#ifndef TRANSFORMS_EMIT_CPU_CPU_H
#define TRANSFORMS_EMIT_CPU_CPU_H

#include "transforms/emit/images/printer.h"

/* stages.c: adds the function NAME_suffix, and returns the kernels. */
const char *print_for_cores(struct text *functions, const struct region_plan *plan,
                            const struct signature *signature, const char *suffix);
/* The same for any target that runs these kernels, and the pieces for its passes. */
const char *print_rows(struct text *functions, const struct region_plan *plan,
                       const struct dialect *dialect, const struct signature *signature,
                       const char *suffix);
void print_stage_steps(struct printer *printer, const struct stage *stage);
void print_frame_stores(struct printer *printer, const struct item *pass);

/* kernels.c */
const char *kernel_name(struct arena *arena, const struct region_plan *plan,
                        const struct kernel *kernel);
void print_kernel(struct text *text, const char *name, const struct kernel *kernel);
void print_kernel_table(struct text *text, const char *name, const struct kernel *kernel);

#endif
