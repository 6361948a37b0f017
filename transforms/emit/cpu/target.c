#include "transforms/emit/target.h"

const struct target cpu_target = {
    .name = "cpu",
    .purpose = "vector code and threads",
    .can_profile_networks = true,
    .emitter = &cpu_emitter,
};
