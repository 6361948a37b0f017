/* The CUDA toolkit: nvcc for NAME.weft.cu, and the runtime that its objects need. */
#ifndef TRANSFORMS_EMIT_CUDA_TOOLKIT_H
#define TRANSFORMS_EMIT_CUDA_TOOLKIT_H

#include "transforms/emit/toolkit.h"

extern const struct toolkit cuda_toolkit;

#endif
