/* How a region's code in NAME.weft.c finds its kernels in NAME.weft.cu. */
#ifndef TRANSFORMS_EMIT_CUDA_MODULE_H
#define TRANSFORMS_EMIT_CUDA_MODULE_H

#include "analyzer/base/text.h"

/* Ends the region's device code with the table of its kernels, and declares that in `host`. Returns
 * an expression for its `const struct weft_module *`, which is null unless this very code is
 * linked.
 */
const char *print_module(struct text *device, struct text *host, const char *region,
                         const struct strings *kernels);

#endif
