/* Puts stacks, FIFOs and shared objects into memories, and says what does not fit. */
#include "transforms/network/placement/passes.h"

#include <limits.h>

enum { STACK_GRAIN = 256 };

struct filling {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const struct board *board;
  struct network_placement *placement;
};

/* The nearest one with room, of those that the domain has or all share. A domain for I/O is far
 * from the others, and takes the farthest. */
static int choose_memory(const struct filling *filling, int domain, bool is_far, int64_t size) {
  int best = 0, best_rank = INT_MAX;
  for (int number = 0; number < (int)filling->board->memories.count; number++) {
    const struct memory_bank *memory = &filling->board->memories.items[number];
    const bool fits =
        !memory->size || filling->placement->memory_used[number] + size <= memory->size;
    const int rank = (is_far || !fits ? -memory->level : memory->level) + (fits ? 0 : INT_MAX / 2);
    if ((memory->domain == UNASSIGNED || memory->domain == domain) && rank < best_rank) {
      best = number;
      best_rank = rank;
    }
  }
  return best;
}

static void occupy(const struct filling *filling, int memory, int64_t size, const char *noun,
                   const char *name) {
  const int64_t limit = filling->board->memories.items[memory].size;
  const int64_t left = limit - filling->placement->memory_used[memory];
  filling->placement->memory_used[memory] += size;
  if (limit && left >= 0 && size > left)
    APPEND(filling->arena, &filling->placement->misfits,
           format(filling->arena, "%s '%s' takes %ld byte%s, but %s has only %ld of its %ld left",
                  noun, name, size, size == 1 ? "" : "s",
                  filling->board->memory_names.items[memory], left, limit));
}

static bool is_far(const struct filling *filling, int process) {
  return filling->board->domains.items[filling->placement->processes[process].domain].does_io;
}

int64_t stack_size_in(const struct board *board, int domain, const struct assignment *wish,
                      int64_t needed) {
  const int64_t least = board->domains.items[domain].stack_size;
  if (wish->size)
    return wish->size;
  return least && least < needed ? (needed / STACK_GRAIN + 1) * STACK_GRAIN : least;
}

/* A stack cannot leave its domain's nearest memory, whatever room that has. */
static void place_stack(const struct filling *filling, const struct process *process, int number) {
  struct placed_process *placed = &filling->placement->processes[number];
  const int64_t needed = process->kind->conduct ? process->kind->conduct->stack_size : 0;
  placed->stack_size = stack_size_in(filling->board, placed->domain, &placed->wish, needed);
  if (placed->wish.size && placed->wish.size < needed)
    APPEND(filling->arena, &filling->placement->misfits,
           format(filling->arena, "'%s' needs about %ld bytes of stack, but is given %ld",
                  process->name, needed, placed->wish.size));
  placed->memory = choose_memory(filling, placed->domain, is_far(filling, number), INT64_MIN / 2);
  occupy(filling, placed->memory, placed->stack_size ? placed->stack_size : needed, "the stack of",
         process->name);
}

static int choose_for_users(const struct filling *filling, struct process_numbers users,
                            int64_t size) {
  const struct placed_process *processes = filling->placement->processes;
  int domain = users.count ? processes[users.items[0]].domain : UNASSIGNED;
  bool has_far_user = false;
  EACH (user, users) {
    has_far_user |= is_far(filling, *user);
    domain = processes[*user].domain == domain ? domain : UNASSIGNED;
  }
  return choose_memory(filling, domain, has_far_user, size);
}

/* Where two domains share only a remote memory, the writer sends straight into the reader's. */
static int choose_for_fifo(const struct filling *filling, const struct channel *channel,
                           int64_t size) {
  int ends[] = {channel->writer, channel->reader};
  const int common =
      choose_for_users(filling, (struct process_numbers){ends, .count = COUNT(ends)}, size);
  if (filling->board->memories.items[common].level < REMOTE_LEVEL ||
      is_far(filling, channel->writer))
    return common;
  return choose_for_users(filling, (struct process_numbers){&ends[1], .count = 1}, size);
}

/* The two endpoints' attributes say together where the buffers are. */
static void choose_attributes(const struct filling *filling, const struct channel *channel,
                              struct placed_fifo *fifo) {
  const struct memory_bank *memory = &filling->board->memories.items[fifo->memory];
  const struct placed_process *processes = filling->placement->processes;
  const bool is_shared = memory->domain == UNASSIGNED;
  fifo->sender.type = fifo->receiver.type =
      is_shared && memory->level >= REMOTE_LEVEL ? MEMORY_REMOTE : MEMORY_SHARED;
  if (is_shared)
    return;
  if (memory->domain == processes[channel->reader].domain)
    fifo->receiver.type = MEMORY_LOCAL;
  else if (memory->domain == processes[channel->writer].domain)
    fifo->sender.type = MEMORY_LOCAL;
  else
    diagnose(filling->diagnostics, SEVERITY_ERROR, channel->place,
             "'%s' cannot be in %s, since neither its writer nor its reader is mapped to %s",
             channel->name, filling->board->memory_names.items[fifo->memory],
             filling->board->domain_names.items[memory->domain]);
}

/* One that lacks an end has no buffers. */
static void place_fifo(const struct filling *filling, const struct channel *channel,
                       struct placed_fifo *fifo) {
  const int64_t size = fifo->buffer_count * fifo->packet_size;
  fifo->memory = fifo->wish.memory;
  if (channel->writer < 0 || channel->reader < 0)
    return;
  if (fifo->memory == UNASSIGNED)
    fifo->memory = choose_for_fifo(filling, channel, size);
  occupy(filling, fifo->memory, size, "FIFO", channel->name);
  choose_attributes(filling, channel, fifo);
}

static void place_object(const struct filling *filling, const struct shared_object *object,
                         int *memory) {
  const int64_t size = object->size < 0 ? 0 : object->size;
  if (*memory == UNASSIGNED)
    *memory = choose_for_users(filling, object->users, size);
  occupy(filling, *memory, size, "shared object", object->name);
}

void fill_memories(struct diagnostics *diagnostics, const struct network *network,
                   struct network_placement *placement) {
  const struct filling filling = {diagnostics, diagnostics->arena, placement->wishes.board,
                                  placement};
  EACH (process, network->processes)
    place_stack(&filling, process, (int)(process - network->processes.items));
  /* What the mapping fixes goes first, so that the rest can make way. */
  for (int is_free = 0; is_free < 2; is_free++) {
    for (size_t number = 0; number < network->channels.count; number++)
      if ((placement->fifos[number].wish.memory == UNASSIGNED) == is_free)
        place_fifo(&filling, &network->channels.items[number], &placement->fifos[number]);
    for (size_t number = 0; number < network->objects.count; number++)
      if ((placement->object_memories[number] == UNASSIGNED) == is_free)
        place_object(&filling, &network->objects.items[number],
                     &placement->object_memories[number]);
  }
}
