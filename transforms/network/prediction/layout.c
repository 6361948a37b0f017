/* Where the simulator is to put the processes and FIFOs. */
#include "analyzer/network/mobility.h"
#include "transforms/network/placement.h"
#include "transforms/network/prediction.h"

static const struct board *with_cores(struct arena *arena, const struct board *board, int cores) {
  struct board *copy = arena_copy(arena, board, sizeof *board);
  copy->domains.items =
      arena_copy(arena, board->domains.items, board->domains.count * sizeof *board->domains.items);
  copy->domains.items[0].cores = cores;
  return copy;
}

/* Under --to mpi, all that cannot move are together. */
static void gather_at_home(const struct network *network, struct post *posts) {
  int home = UNASSIGNED;
  EACH (process, network->processes)
    if (must_stay(process)) {
      struct post *post = &posts[process - network->processes.items];
      post->domain = home = home == UNASSIGNED ? post->domain : home;
    }
}

static struct post post_of(const struct network *network, size_t number, bool is_pinned) {
  const struct network_placement *placement = network->placement;
  const bool is_node = placement && placement->wishes.has_nodes;
  const bool has_thread =
      !is_pinned && (is_node || network->processes.items[number].kind->traits & WEFT_OWN_THREAD);
  if (!placement)
    return (struct post){0, UNASSIGNED, has_thread};
  const struct placed_process *placed = &placement->processes[number];
  const bool has_core = is_pinned || (placed->wish.domain != UNASSIGNED && !network->has_ranks) ||
                        placed->wish.core != UNASSIGNED;
  return (struct post){placed->domain, has_core ? placed->core : UNASSIGNED, has_thread};
}

/* The workload's own channels have the sizes of the image at hand. */
static struct fifo_layout fifo_of(const struct network *network, const struct workload *workload,
                                  size_t number, bool is_pinned) {
  const struct placed_fifo *placed = network->placement ? &network->placement->fifos[number] : NULL;
  const struct channel *channel = &workload->network->channels.items[number];
  const struct profiled_channel *profiled = channel->capacity == CAPACITY_UNKNOWN
                                                ? profiled_channel(workload->profile, channel->name)
                                                : NULL;
  int64_t capacity = profiled                ? profiled->capacity
                     : channel->capacity > 0 ? channel->capacity
                                             : CAPACITY_GROWS;
  if (placed && placed->wish.size)
    capacity = placed->wish.size;
  else if (placed && !capacity && is_pinned)
    capacity = placed->capacity;
  return (struct fifo_layout){capacity, placed ? placed->memory : 0};
}

struct layout layout_of(struct arena *arena, const struct network *network,
                        const struct workload *workload, const struct prediction_wishes *wishes) {
  const struct board *board = network->placement ? network->placement->wishes.board : wishes->host;
  const struct layout layout = {
      board->is_this_machine ? with_cores(arena, board, wishes->host_cores) : board,
      !board->is_this_machine && !network->has_ranks,
      NEW_ARRAY(arena, struct post, network->processes.count),
      NEW_ARRAY(arena, struct fifo_layout, network->channels.count)};
  for (size_t number = 0; number < network->processes.count; number++)
    layout.posts[number] = post_of(network, number, layout.is_pinned);
  for (size_t number = 0; number < network->channels.count; number++)
    layout.fifos[number] = fifo_of(network, workload, number, layout.is_pinned);
  if (network->has_ranks)
    gather_at_home(network, layout.posts);
  return layout;
}
