/* A region keeps its version for the cores, so a program links and runs without its kernels. */
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/cuda/cuda.h"

const struct emitter cuda_emitter = {
    .print_images = print_images_for_gpus,
    .print_task_call = print_call_of_gpus,
    .print_network_start = print_start_on_pool,
    .device_opening = "#include <weft/cuda/module.cuh>\n",
};
