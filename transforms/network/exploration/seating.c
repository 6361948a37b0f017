/* Automatic mappings. The partitioner proposes some from the simulated loads and the traffic, and
 * the best of them is annealed with the simulator as its judge. */
#include "transforms/network/exploration/designs.h"
#include "transforms/network/placement/passes.h"
#include "transforms/schedule/anneal.h"

#include <math.h>
#include <string.h>

enum { BEAT_BUDGET = 1 << 21, STEPS_FOR_EACH_PROCESS = 40 };
static const double MISFIT_PENALTY = 1000, FIRST_HEAT = 0.02, LAST_HEAT = 0.001;
/* What the partitioner is to take a channel call for, in microseconds. */
static const double CALL_WEIGHTS[] = {0, 0.3, 3, 30};

struct seating {
  const struct network *network;
  const struct workload *workload;
  struct prediction_wishes wishes;
  const struct board *board;
  bool is_closed[DOMAIN_LIMIT];
  struct placed_process *seats, *best;
  double cost, least_cost;
};

static size_t size_of_seats(const struct network *network) {
  return network->processes.count * sizeof(struct placed_process);
}

/* A domain that the mapping uses is worth more than any other. */
static double worth_of(const struct seating *seating, int number) {
  const struct domain *domain = &seating->board->domains.items[number];
  for (size_t process = 0; process < seating->network->processes.count; process++)
    if (seating->seats[process].wish.domain == number)
      return INFINITY;
  return domain->cores * speed_of(domain);
}

static void close_domains(struct seating *seating, int open_count) {
  const struct domain *domains = seating->board->domains.items;
  const int count = (int)seating->board->domains.count;
  for (int number = 0; number < count; number++)
    seating->is_closed[number] = !domains[number].does_io;
  while (open_count--) {
    int best = UNASSIGNED;
    for (int number = 0; number < count; number++)
      if (seating->is_closed[number] &&
          (best == UNASSIGNED || worth_of(seating, number) > worth_of(seating, best)))
        best = number;
    if (best != UNASSIGNED)
      seating->is_closed[best] = false;
  }
}

/* The network's placement with the seats at hand, and with its memories not yet filled. */
static struct network_placement placement_of(struct arena *arena, const struct seating *seating) {
  const struct network *network = seating->network;
  return (struct network_placement){
      network->placement->wishes, arena_copy(arena, seating->seats, size_of_seats(network)),
      arena_copy(arena, network->placement->fifos,
                 network->channels.count * sizeof(struct placed_fifo)),
      wished_object_memories(arena, network, network->placement->wishes.mapping),
      .memory_used = NEW_ARRAY(arena, int64_t, seating->board->memories.count)};
}

/* The simulated time, which counts far more if something does not fit. Remembers the best. */
static double judge_seats(struct seating *seating) {
  struct arena arena = {0};
  struct diagnostics diagnostics = {.arena = &arena};
  struct network_placement placement = placement_of(&arena, seating);
  struct network network = *seating->network;
  network.placement = &placement;
  for (size_t number = 0; number < network.processes.count; number++) {
    placement.processes[number].wish.domain = placement.processes[number].domain;
    placement.processes[number].wish.core = placement.processes[number].core;
  }
  fill_memories(&diagnostics, &network, &placement);
  const struct layout layout = layout_of(&arena, &network, seating->workload, &seating->wishes);
  const double seconds =
      simulate(&arena, seating->workload, &layout, seating->wishes.trial).seconds.mean;
  const size_t misfits = placement.misfits.count + diagnostics.count;
  const double cost = seconds * (1 + MISFIT_PENALTY * (double)misfits);
  arena_free(&arena);
  if (cost < seating->least_cost) {
    seating->least_cost = cost;
    memcpy(seating->best, seating->seats, size_of_seats(seating->network));
  }
  return cost;
}

static void propose_partition(struct arena *arena, struct seating *seating, double call_weight) {
  const struct network *network = seating->network;
  const struct workload *workload = seating->workload;
  struct network_placement placement = placement_of(arena, seating);
  for (size_t number = 0; number < network->channels.count; number++)
    placement.fifos[number].traffic = 0;
  for (size_t number = 0; number < network->processes.count; number++) {
    placement.processes[number].load = 1 + workload->loads[number];
    EACH (beat, workload->rehearsal.courses[number])
      if (beat->channel >= 0 && workload->rehearsal.stretches.items[beat->stretch].to.channel)
        placement.fifos[beat->channel].traffic += call_weight;
  }
  partition_network(arena, network, &placement, seating->is_closed);
  seating->seats = placement.processes;
  judge_seats(seating);
}

/* To another core of an open domain of its own sort, as far as the mapping allows. */
static void move_seat(const struct seating *seating, struct placed_process *seat,
                      struct dice *dice) {
  const struct domain *domains = seating->board->domains.items;
  const int other = roll(dice, (int)seating->board->domains.count);
  if (seat->wish.domain == UNASSIGNED && !seating->is_closed[other] &&
      domains[other].does_io == domains[seat->domain].does_io)
    seat->domain = other;
  if (seat->wish.core == UNASSIGNED)
    seat->core = roll(dice, domains[seat->domain].cores);
}

/* Two at once can change places. */
static bool try_moves(void *state, struct dice *dice, double allowance) {
  struct seating *seating = state;
  const int count = (int)seating->network->processes.count;
  struct placed_process *first = &seating->seats[roll(dice, count)];
  struct placed_process *second = roll(dice, 2) ? first : &seating->seats[roll(dice, count)];
  const struct placed_process before[] = {*first, *second};
  move_seat(seating, first, dice);
  move_seat(seating, second, dice);
  const bool stays = first->domain == before[0].domain && first->core == before[0].core;
  const double cost = stays ? INFINITY : judge_seats(seating);
  if (cost > seating->cost + allowance)
    *first = before[0], *second = before[1];
  else
    seating->cost = cost;
  return true;
}

static bool keeps_to_open_domains(const struct seating *seating) {
  for (size_t number = 0; number < seating->network->processes.count; number++)
    if (seating->is_closed[seating->seats[number].domain])
      return false;
  return true;
}

const struct placed_process *seat_processes(struct arena *arena, const struct network *network,
                                            const struct workload *workload,
                                            const struct prediction_wishes *wishes, int domains) {
  const size_t size = size_of_seats(network);
  struct seating seating = {network,
                            workload,
                            *wishes,
                            network->placement->wishes.board,
                            .seats = arena_copy(arena, network->placement->processes, size),
                            .best = arena_copy(arena, network->placement->processes, size),
                            .least_cost = INFINITY};
  seating.wishes.trial.runs = 1;
  close_domains(&seating, domains);
  if (keeps_to_open_domains(&seating))
    judge_seats(&seating);
  for (size_t index = 0; index < COUNT(CALL_WEIGHTS); index++)
    propose_partition(arena, &seating, CALL_WEIGHTS[index]);
  seating.seats = arena_copy(arena, seating.best, size);
  seating.cost = seating.least_cost;
  const long steps = lround(fmin(BEAT_BUDGET / (1.0 + (double)workload->rehearsal.beat_count),
                                 STEPS_FOR_EACH_PROCESS * (double)network->processes.count));
  if (steps && seating.cost > 0)
    anneal(&(struct annealing){&seating, try_moves, FIRST_HEAT * seating.cost,
                               LAST_HEAT * seating.cost, steps},
           &(struct dice){wishes->trial.seed});
  return seating.best;
}
