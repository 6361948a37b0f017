/* The cuda target for image regions. */
#ifndef TRANSFORMS_EMIT_CUDA_IMAGES_H
#define TRANSFORMS_EMIT_CUDA_IMAGES_H

#include "transforms/emit/images/printer.h"

/* images.c: adds NAME_plan and the function NAME_on_gpus to `host`, and their kernels to `device`.
 * Returns an expression for the module. */
const char *print_for_gpus(struct text *host, struct text *device, const struct region_plan *plan,
                           const struct signature *signature);

/* tiles.c */
void print_tile_kernel(struct text *text, const char *name, const struct tile_kernel *kernel);
void print_tile_table(struct text *text, const char *name, const struct tile_kernel *kernel,
                      size_t place);

#endif
