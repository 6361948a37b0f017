/* From a network and a platform to a placement. */
#include "transforms/network/placement/passes.h"

void place_network(struct diagnostics *diagnostics, struct network *network,
                   struct placement_wishes wishes) {
  struct arena *arena = diagnostics->arena;
  if (network->shape.subject && (wishes.has_nodes || wishes.mapping))
    diagnose(diagnostics, SEVERITY_ERROR, network->shape.place,
             "%s needs to know the network's processes and channels, but %s",
             wishes.has_nodes ? "--to mcapi" : "a mapping",
             describe_obscurity(arena, network->shape));
  if (network->shape.subject || wishes.is_put_off)
    return;
  struct network_placement *placement = apply_mapping(arena, network, wishes);
  size_packets(arena, network, placement); /* gives the loads, and the FIFOs' bytes */
  if (!is_of_agents(network) || !line_up_agents(arena, network, placement))
    partition_network(arena, network, placement, NULL);
  fill_memories(diagnostics, network, placement); /* near the cores, so after those */
  number_endpoints(arena, network, placement);
  network->placement = placement;
  if (wishes.has_nodes)
    check_for_mcapi(diagnostics, network);
}
