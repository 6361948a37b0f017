/* A fused image kernel, and the host's table for it. */
#ifndef TRANSFORMS_EMIT_CUDA_TILES_H
#define TRANSFORMS_EMIT_CUDA_TILES_H

#include "transforms/emit/images/printer.h"

void print_tile_kernel(struct text *text, const char *name, const struct tile_kernel *kernel);
void print_tile_table(struct text *text, const char *name, const struct tile_kernel *kernel,
                      size_t place);

#endif
