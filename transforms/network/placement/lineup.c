/* Gives each agent a core of its own, where there are enough. Agents come in the order of their
 * streams, so filling one domain after another keeps neighbours together and uses few domains. */
#include "transforms/network/placement/passes.h"

struct room {
  bool *is_taken;      /* by core */
  int64_t bytes;       /* that are left in the domain's own memories */
  int64_t stack_bytes; /* that would be left if all FIFOs went elsewhere */
  bool is_used;
};

struct needs {
  int64_t stack_bytes; /* its line buffers */
  int64_t fifo_bytes;  /* of those that it reads */
};

enum fit { FITS_WHOLLY, STACK_FITS, OVERFLOWS };

static struct room *survey_rooms(struct arena *arena, const struct board *board) {
  struct room *rooms = NEW_ARRAY(arena, struct room, board->domains.count);
  EACH (domain, board->domains)
    rooms[domain - board->domains.items].is_taken = NEW_ARRAY(arena, bool, domain->cores);
  EACH (memory, board->memories)
    if (memory->domain != UNASSIGNED)
      rooms[memory->domain].stack_bytes = rooms[memory->domain].bytes += memory->size;
  return rooms;
}

static struct needs needs_of(const struct network *network,
                             const struct network_placement *placement, int process) {
  const int64_t stack_bytes = network->processes.items[process].kind->conduct->stack_size;
  int64_t bytes = 0;
  EACH (channel, network->channels) {
    const struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    bytes += channel->reader == process ? fifo->buffer_count * fifo->packet_size : 0;
  }
  return (struct needs){stack_bytes, bytes};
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

static struct needs needs_in(const struct board *board, int domain, const struct assignment *wish,
                             struct needs needs) {
  const int64_t given = stack_size_in(board, domain, wish, needs.stack_bytes);
  return (struct needs){given ? given : needs.stack_bytes, needs.fifo_bytes};
}

/* An unused domain is as good as any will be. */
static enum fit fit_in(const struct room *room, struct needs needs) {
  if (!room->is_used || needs.stack_bytes + needs.fifo_bytes <= room->bytes)
    return FITS_WHOLLY;
  return needs.stack_bytes <= room->stack_bytes ? STACK_FITS : OVERFLOWS;
}

/* In the first of the domains where it fits best. */
static bool seat(const struct board *board, struct room *rooms, struct placed_process *placed,
                 struct needs needs) {
  for (enum fit fit = FITS_WHOLLY; fit <= OVERFLOWS; fit++)
    for (int domain = 0; domain < (int)board->domains.count; domain++) {
      const struct needs there = needs_in(board, domain, &placed->wish, needs);
      if (fit_in(&rooms[domain], there) == fit && take_core(board, rooms, domain, placed)) {
        rooms[domain].bytes -= there.stack_bytes + there.fifo_bytes;
        rooms[domain].stack_bytes -= there.stack_bytes;
        return true;
      }
    }
  return false;
}

/* 0 for a process whose core is fixed, 1 for one whose domain is, and else 2. */
static int freedom_of(const struct assignment *wish) {
  return (wish->domain == UNASSIGNED) + (wish->core == UNASSIGNED);
}

bool line_up_agents(struct arena *arena, const struct network *network,
                    struct network_placement *placement) {

  const struct board *board = placement->wishes.board;
  struct room *rooms = survey_rooms(arena, board);
  for (int freedom = 0; freedom <= 2; freedom++)
    for (int number = 0; number < (int)network->processes.count; number++) {
      struct placed_process *placed = &placement->processes[number];
      if (freedom_of(&placed->wish) == freedom &&
          !seat(board, rooms, placed, needs_of(network, placement, number)))
        return false;
    }
  return true;
}
