#include "transforms/network/deployment.h"

static int core_number(const struct board *board, const struct placed_process *placed) {
  int number = placed->core;
  for (int domain = 0; domain < placed->domain; domain++)
    number += board->domains.items[domain].cores;
  return placed->wish.domain == UNASSIGNED ? -1 : number;
}

/* Whether libweft may take a process for the user of an end that is not its own. */
static bool has_vague_ports(const struct network *network) {
  EACH (process, network->processes) {
    if (process->kind->stray_ends)
      return true;
    EACH (set, process->kind->port_sets)
      if (!set->is_direct)
        return true;
  }
  return false;
}

struct deployment plan_deployment(struct arena *arena, const struct network *network) {
  const struct network_placement *placement = network->placement;
  struct deployment deployment = {.tells_holders =
                                      !network->shape.subject && has_vague_ports(network)};
  if (!placement)
    return deployment;
  deployment.cores = NEW_ARRAY(arena, int, network->processes.count);
  deployment.is_sized = NEW_ARRAY(arena, bool, network->channels.count);
  deployment.pins_cores = placement->wishes.board->is_this_machine;
  for (size_t number = 0; number < network->processes.count; number++) {
    deployment.cores[number] = core_number(placement->wishes.board, &placement->processes[number]);
    deployment.pins_cores &= placement->processes[number].wish.core != UNASSIGNED;
  }
  for (size_t number = 0; number < network->channels.count; number++)
    deployment.is_sized[number] = !network->line_width || placement->fifos[number].wish.size;
  return deployment;
}
