#include "transforms/emit/target.h"
#include "transforms/emit/cuda/toolkit.h"

#include <weft/cuda/module.h>

const struct target cuda_target = {
    .name = "cuda",
    .purpose = "kernels for NVIDIA GPUs",
    .guess = "gpu",
    .most_gpus = WEFT_GPU_LIMIT,
    .can_profile_networks = true,
    .emitter = &cuda_emitter,
    .toolkit = &cuda_toolkit,
};
