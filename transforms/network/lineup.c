/* Gives each agent a core of its own, where there are enough. Agents come in the order of their
 * streams, so filling one domain after another keeps neighbours together and uses few domains. */
#include "transforms/network/placement.h"

struct room {
  bool *is_taken; /* by core */
  int64_t bytes;  /* that are left in the domain's own memories */
  bool is_used;
};

static struct room *survey_rooms(struct arena *arena, const struct board *board) {
  struct room *rooms = NEW_ARRAY(arena, struct room, board->domains.count);
  EACH (domain, board->domains)
    rooms[domain - board->domains.items].is_taken = NEW_ARRAY(arena, bool, domain->cores);
  EACH (memory, board->memories)
    if (memory->domain != UNASSIGNED)
      rooms[memory->domain].bytes += memory->size;
  return rooms;
}

/* Its line buffers, and the FIFOs that it reads. */
static int64_t bytes_of(const struct network *network, const struct network_placement *placement,
                        int process) {
  int64_t bytes = network->processes.items[process].kind->conduct->stack_size;
  EACH (channel, network->channels) {
    const struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    bytes += channel->reader == process ? fifo->buffer_count * fifo->packet_size : 0;
  }
  return bytes;
}

static bool take_core(const struct board *board, struct room *rooms, int domain,
                      struct placed_process *placed) {
  const struct assignment *wish = &placed->wish;
  if (wish->domain == UNASSIGNED ? board->domains.items[domain].does_io : wish->domain != domain)
    return false;
  for (int core = 0; core < board->domains.items[domain].cores; core++)
    if (wish->core == UNASSIGNED ? !rooms[domain].is_taken[core] : wish->core == core) {
      rooms[domain].is_taken[core] = rooms[domain].is_used = true;
      placed->domain = domain;
      placed->core = core;
      return true;
    }
  return false;
}

/* In the first domain that has room or is unused; failing that, in any. */
static bool seat(const struct board *board, struct room *rooms, struct placed_process *placed,
                 int64_t bytes) {
  for (int insists = 0; insists < 2; insists++)
    for (int domain = 0; domain < (int)board->domains.count; domain++)
      if ((insists || !rooms[domain].is_used || bytes <= rooms[domain].bytes) &&
          take_core(board, rooms, domain, placed)) {
        rooms[domain].bytes -= bytes;
        return true;
      }
  return false;
}

/* 0 for a process whose core is fixed, 1 for one whose domain is, and else 2. */
static int freedom_of(const struct assignment *wish) {
  return (wish->domain == UNASSIGNED) + (wish->core == UNASSIGNED);
}

bool line_up_agents(struct arena *arena, const struct network *network,
                    struct network_placement *placement) {
  if (!network->line_width)
    return false;
  const struct board *board = placement->wishes.board;
  struct room *rooms = survey_rooms(arena, board);
  for (int freedom = 0; freedom <= 2; freedom++)
    for (int number = 0; number < (int)network->processes.count; number++) {
      struct placed_process *placed = &placement->processes[number];
      if (freedom_of(&placed->wish) == freedom &&
          !seat(board, rooms, placed, bytes_of(network, placement, number)))
        return false;
    }
  return true;
}
