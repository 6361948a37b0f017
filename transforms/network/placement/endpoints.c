/* MCAPI's nodes and ports, and its limits. */
#include "transforms/network/placement/passes.h"

enum { BUFFER_LIMIT = 1 << 20 };

/* Nodes count from 0 in each domain, and ports in each node. */
void number_endpoints(struct arena *arena, const struct network *network,
                      struct network_placement *placement) {
  int *nodes = NEW_ARRAY(arena, int, placement->wishes.board->domains.count);
  int *ports = NEW_ARRAY(arena, int, network->processes.count);
  for (size_t number = 0; number < network->processes.count; number++)
    placement->processes[number].node = nodes[placement->processes[number].domain]++;
  EACH (channel, network->channels) {
    struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    fifo->sender.port = channel->writer < 0 ? 0 : ports[channel->writer]++;
    fifo->receiver.port = channel->reader < 0 ? 0 : ports[channel->reader]++;
  }
}

void check_for_mcapi(struct diagnostics *diagnostics, const struct network *network) {
  EACH (channel, network->channels)
    if (channel->reader == THE_BLOCK)
      diagnose(diagnostics, SEVERITY_ERROR, channel->place,
               "the block reads '%s', but is no MCAPI node; read it in a process", channel->name);
    else if (network->placement->fifos[channel - network->channels.items].buffer_count >
             BUFFER_LIMIT)
      diagnose(diagnostics, SEVERITY_ERROR, channel->place,
               "'%s' needs more than %d MCAPI buffers; lower its capacity, or write larger items",
               channel->name, BUFFER_LIMIT);
  EACH (misfit, network->placement->misfits)
    diagnose(diagnostics, SEVERITY_WARNING, network->place, "%s", *misfit);
}
