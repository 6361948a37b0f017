#include "transforms/emit/target.h"

const struct target mcapi_target = {
    .name = "mcapi",
    .purpose = "an MCAPI node for each process or agent",
    .forms_agents = true,
    .has_nodes = true,
    .emitter = &mcapi_emitter,
};
