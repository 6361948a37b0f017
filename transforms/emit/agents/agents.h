/* Image regions as agents, for any target that forms them. */
#ifndef TRANSFORMS_EMIT_AGENTS_AGENTS_H
#define TRANSFORMS_EMIT_AGENTS_AGENTS_H

#include "transforms/emit/emitter.h"

/* How a target runs the agents' networks. */
struct agent_host {
  network_start_printer *print_network_start;
  /* The runtime's function that deploys the network, as an argument; it may be "NULL". */
  const char *(*deployer_of)(const struct network *network);
};

/* As an image_printer. */
void print_agents(struct region_code *code, struct text *functions, const struct region_plan *plan,
                  const struct signature *signature, const struct agent_host *host);

#endif
