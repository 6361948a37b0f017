#include "transforms/emit/target.h"

const struct target agents_target = {
    .name = "agents",
    .purpose = "image operators as agents joined by FIFOs",
    .forms_agents = true,
    .can_profile_networks = true,
    .emitter = &agents_emitter,
};
