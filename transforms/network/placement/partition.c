/* Gives a core to each process that the mapping leaves free. The cost is the sum of the cores'
 * squared loads over their speeds, which is least when they take equally long, and of the traffic
 * between cores. */
#include "transforms/network/placement/passes.h"
#include "transforms/schedule/anneal.h"

#include <math.h>

enum { STEPS_FOR_EACH_PROCESS = 2000, STEP_LIMIT = 1000000 };
static const double ACROSS_CORES = 0.1, ACROSS_DOMAINS = 0.5;

struct domain_choice {
  int items[DOMAIN_LIMIT], count;
};

struct partition {
  const struct network *network;
  struct network_placement *placement;
  const struct board *board;
  double **loads, mean_load; /* by domain and core; and of a process */
  double top_speed;
  struct process_numbers *channels; /* of each process */
  struct domain_choice domains[2];  /* for the processes without I/O, and with it */
};

static const struct domain_choice *domains_for(const struct partition *partition, int process) {
  const unsigned traits = partition->network->processes.items[process].kind->traits;
  const bool does_io = traits & (WEFT_OWN_THREAD | WEFT_PRINTS);
  return &partition->domains[partition->domains[does_io].count ? does_io : !does_io];
}

/* A mapping for this machine may count more cores than it has. */
static double *load_of(const struct partition *partition, const struct placed_process *process) {
  const int cores = partition->board->domains.items[process->domain].cores;
  return &partition->loads[process->domain][process->core % cores];
}

static void choose_core(const struct partition *partition, int number, struct dice *dice) {
  struct placed_process *process = &partition->placement->processes[number];
  const struct domain_choice *domains = domains_for(partition, number);
  process->domain = process->wish.domain != UNASSIGNED ? process->wish.domain
                                                       : domains->items[roll(dice, domains->count)];
  process->core = process->wish.core != UNASSIGNED
                      ? process->wish.core
                      : roll(dice, partition->board->domains.items[process->domain].cores);
}

/* What a process adds to the cost, while its core's load leaves it out. */
static double cost_of(const struct partition *partition, int number) {
  const struct placed_process *all = partition->placement->processes, *process = &all[number];
  const double slowness =
      partition->top_speed / speed_of(&partition->board->domains.items[process->domain]);
  double cost = process->load *
                (slowness * 2 * *load_of(partition, process) + (slowness - 1) * process->load) /
                partition->mean_load;
  EACH (each, partition->channels[number]) {
    const struct channel *channel = &partition->network->channels.items[*each];
    const struct placed_process *writer = &all[channel->writer], *reader = &all[channel->reader];
    if (writer->domain != reader->domain || writer->core != reader->core)
      cost += (1 + partition->placement->fifos[*each].traffic) *
              (writer->domain != reader->domain ? ACROSS_DOMAINS : ACROSS_CORES);
  }
  return cost;
}

static bool try_move(void *state, struct dice *dice, double allowance) {
  const struct partition *partition = state;
  const int number = roll(dice, (int)partition->network->processes.count);
  struct placed_process *process = &partition->placement->processes[number];
  const struct placed_process before = *process;
  *load_of(partition, process) -= process->load;
  const double cost = cost_of(partition, number);
  choose_core(partition, number, dice);
  if (cost_of(partition, number) > cost + allowance)
    *process = before;
  *load_of(partition, process) += process->load;
  return true;
}

static void survey_domains(struct arena *arena, struct partition *partition,
                           const bool *is_closed) {
  const struct board *board = partition->board;
  partition->loads = NEW_ARRAY(arena, double *, board->domains.count);
  for (int number = 0; number < (int)board->domains.count; number++) {
    const struct domain *domain = &board->domains.items[number];
    struct domain_choice *choice = &partition->domains[domain->does_io];
    partition->loads[number] = NEW_ARRAY(arena, double, domain->cores);
    if (!is_closed || !is_closed[number])
      choice->items[choice->count++] = number;
    if (!domain->does_io)
      partition->top_speed = fmax(partition->top_speed, speed_of(domain));
  }
  partition->top_speed = partition->top_speed ? partition->top_speed : 1;
}

static struct process_numbers *channels_to_others(struct arena *arena,
                                                  const struct network *network) {
  struct process_numbers *channels =
      NEW_ARRAY(arena, struct process_numbers, network->processes.count);
  EACH (channel, network->channels)
    if (channel->writer >= 0 && channel->reader >= 0) {
      APPEND(arena, &channels[channel->writer], (int)(channel - network->channels.items));
      APPEND(arena, &channels[channel->reader], (int)(channel - network->channels.items));
    }
  return channels;
}

void partition_network(struct arena *arena, const struct network *network,
                       struct network_placement *placement, const bool *is_closed) {
  const int count = (int)network->processes.count;
  struct partition partition = {network, placement, placement->wishes.board,
                                .channels = channels_to_others(arena, network)};
  struct dice dice = {0};
  survey_domains(arena, &partition, is_closed);
  for (int number = 0; number < count; number++) {
    choose_core(&partition, number, &dice);
    *load_of(&partition, &placement->processes[number]) += placement->processes[number].load;
    partition.mean_load += placement->processes[number].load / count;
  }
  const long steps = (long)count * STEPS_FOR_EACH_PROCESS;
  if (count)
    anneal(&(struct annealing){&partition, try_move, partition.mean_load, 0.01,
                               steps < STEP_LIMIT ? steps : STEP_LIMIT},
           &dice);
}
