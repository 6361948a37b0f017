/* The agents target. Its kernels and steps are those of the cpu target. */
#ifndef TRANSFORMS_EMIT_AGENTS_AGENTS_H
#define TRANSFORMS_EMIT_AGENTS_AGENTS_H

#include "transforms/agents/subgraph.h"
#include "transforms/emit/images/printer.h"

/* Adds the function NAME_body, and returns the kernels. */
const char *print_for_agents(struct text *functions, const struct region_plan *plan,
                             const struct signature *signature);

#endif
