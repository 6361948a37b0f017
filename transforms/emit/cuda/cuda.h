/* The cuda target's own parts. */
#ifndef TRANSFORMS_EMIT_CUDA_CUDA_H
#define TRANSFORMS_EMIT_CUDA_CUDA_H

#include "transforms/emit/emitter.h"

image_printer print_images_for_gpus;
task_call_printer print_call_of_gpus;

#endif
