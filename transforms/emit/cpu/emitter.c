/* Everything runs on libweft's pool of workers. */
#include "transforms/emit/cpu/cpu.h"

const struct emitter cpu_emitter = {
    .print_images = print_images_for_cores,
    .print_task_call = print_call_of_pool,
    .print_network_start = print_start_on_pool,
};
