/* An image region's version for the cores: its kernels, and the steps that run them on rows. */
#ifndef TRANSFORMS_EMIT_IMAGES_ROWS_H
#define TRANSFORMS_EMIT_IMAGES_ROWS_H

#include "transforms/emit/images/printer.h"

/* rows.c: adds the function NAME_suffix, and returns the kernels. */
const char *print_rows(struct text *functions, const struct region_plan *plan,
                       const struct dialect *dialect, const struct signature *signature,
                       const char *suffix);
/* For a dialect's passes. */
void print_stage_steps(struct printer *printer, const struct stage *stage);
void print_frame_stores(struct printer *printer, const struct item *pass);

/* kernels.c */
const char *kernel_name(struct arena *arena, const struct region_plan *plan,
                        const struct kernel *kernel);
void print_kernel(struct text *text, const char *name, const struct kernel *kernel);
void print_kernel_table(struct text *text, const char *name, const struct kernel *kernel);

#endif
