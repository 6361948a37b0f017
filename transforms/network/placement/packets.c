/* Loads, traffic, and how each FIFO is cut into buffers: all from the processes' automata. */
#include "analyzer/base/numbers.h"
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/check.h"
#include "analyzer/network/workload.h"
#include "transforms/network/placement/passes.h"

#include <weft/capacity.h>

enum {
  PORTABLE_PACKET = 1024,
  BYTES_LIKE_A_CALL = 64,
  PROVED_CAPACITY = 256,
  GENEROUS_CAPACITY = 1 << 16,
};

static void note_transfer(struct network_placement *placement, int process, int channel,
                          int64_t size, bool writes) {
  const double cost = 1 + (double)size / BYTES_LIKE_A_CALL;
  struct placed_fifo *fifo = &placement->fifos[channel];
  placement->processes[process].load += cost;
  fifo->traffic += cost / 2;
  if (writes) {
    fifo->grain = greatest_divisor(fifo->grain, size);
    fifo->largest_write = greater(fifo->largest_write, size);
  }
}

/* Both return whether these are all the process's transfers. */
static bool note_actions(const struct actions *actions, struct network_placement *placement) {
  bool is_whole = true;
  EACH (each, *actions) {
    const struct action *action = *each;
    is_whole &= action->kind != ACTION_UNKNOWN;
    if (action->kind == ACTION_READ || action->kind == ACTION_WRITE)
      note_transfer(placement, action->process, action->channel, action->size,
                    action->kind == ACTION_WRITE);
  }
  return is_whole;
}

static bool note_course(const struct rehearsal *rehearsal, int process,
                        struct network_placement *placement) {
  EACH (beat, rehearsal->courses[process]) {
    const struct landmark *goal = &rehearsal->stretches.items[beat->stretch].to;
    if (goal->channel)
      note_transfer(placement, process, beat->channel, goal->size, goal->kind == WEFT_AT_WRITE);
  }
  return true;
}

/* A whole rehearsal that had no choice to make is the only run that there is. */
static const struct rehearsal *only_run_of(const struct network *network) {
  const struct rehearsal *rehearsal =
      network->workload && network->block ? &network->workload->rehearsal : NULL;
  return rehearsal && rehearsal->is_whole && !rehearsal->choice.subject ? rehearsal : NULL;
}

static void measure(struct arena *arena, struct network *network,
                    struct network_placement *placement) {
  const struct rehearsal *run = only_run_of(network);
  const struct actions **all =
      network->unchecked.subject || run ? NULL : possible_actions(arena, network);
  bool *is_known = NEW_ARRAY(arena, bool, network->processes.count);
  for (int process = 0; process < (int)network->processes.count; process++) {
    const struct actions *actions = all ? all[process] : NULL;
    placement->processes[process].load = 1;
    is_known[process] =
        run ? note_course(run, process, placement) : actions && note_actions(actions, placement);
    if (network->processes.items[process].load > 0)
      placement->processes[process].load = network->processes.items[process].load;
  }
  EACH (channel, network->channels) {
    struct placed_fifo *fifo = &placement->fifos[channel - network->channels.items];
    if (channel->writer < 0 || !is_known[channel->writer] || !fifo->grain)
      fifo->grain = 1;
  }
}

/* A write of unknown size counts as single bytes, so a grain of 1 says nothing of the largest. */
static int64_t choose_packet_size(const struct placed_fifo *fifo, bool is_atomic) {
  const int64_t largest = fifo->grain > 1 ? fifo->largest_write : PORTABLE_PACKET;
  const int64_t size =
      is_atomic ? greater(largest, fifo->largest_write) : lesser(largest, PORTABLE_PACKET);
  return fifo->capacity ? lesser(size, fifo->capacity) : size;
}

/* Enough buffers for the shortest packets, unless most of their bytes would be wasted. */
static void cut_fifo(struct placed_fifo *fifo, int64_t capacity, bool is_atomic) {
  fifo->capacity = greater(capacity, 0);
  fifo->packet_size = choose_packet_size(fifo, is_atomic);
  const int64_t shortest = greatest_divisor(fifo->grain, fifo->packet_size);
  const size_t ample = weft_ample_buffers((size_t)fifo->capacity, (size_t)fifo->packet_size);
  fifo->buffer_count = lesser((fifo->capacity + shortest - 1) / shortest, (int64_t)ample);
}

static const int64_t *proved_capacities(struct arena *arena, struct network *network) {
  const int64_t *smallest = check_network(arena, network).smallest;
  return has_room_for(network, smallest) ? smallest : NULL;
}

void size_packets(struct arena *arena, struct network *network,
                  struct network_placement *placement) {
  const bool is_atomic = placement->wishes.board->has_atomic_packets;
  bool has_choice = false;
  EACH (channel, network->channels)
    has_choice |= channel->capacity == CAPACITY_GROWS;
  const int64_t *smallest = has_choice ? proved_capacities(arena, network) : NULL;
  measure(arena, network, placement);
  for (size_t number = 0; number < network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    struct placed_fifo *fifo = &placement->fifos[number];
    int64_t capacity = channel->capacity;
    if (capacity == CAPACITY_GROWS)
      capacity = greater(smallest ? greater(smallest[number], PROVED_CAPACITY) : GENEROUS_CAPACITY,
                         fifo->largest_write);
    if (capacity > 0 && fifo->largest_write > capacity)
      APPEND(arena, is_atomic ? &placement->misfits : &placement->warnings,
             format(arena, "a write of %ld bytes is larger than FIFO '%s', which holds %ld%s",
                    fifo->largest_write, channel->name, capacity,
                    is_atomic ? ", and packets are atomic" : ""));
    cut_fifo(fifo, capacity, is_atomic);
  }
}
