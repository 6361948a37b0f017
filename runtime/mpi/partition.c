/* Bytes must know their way before an end is first used, so the processes that might use one end
 * form a group, which stays together. Weights are rough, and so only decide among different kinds:
 * the instances of one kind are dealt out evenly. */
#include "runtime/mpi/partition.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/ports.h"

#include <stdlib.h>

enum { NONE = -1 };

struct member {
  const struct weft_process_kind *kind;
  int number, leader;
  /* Of a leader, for its group: */
  int rank;
  double weight;
  int neighbour; /* the rank of a group that it has a channel with, if one has a rank yet */
  int first_end; /* of a list through `next_ends` */
};

struct partition {
  const struct weft_network *network;
  struct member *members;
  int *holders, *next_ends; /* by end: twice the channel's index, plus the direction */
  int rank_count;
  double *loads;
  int *shares; /* by rank: how many more of the kind in hand it takes */
};

struct weft_layout weft_make_layout(int process_count, int channel_count) {
  return (struct weft_layout){1, weft_zeros_or_die(process_count, sizeof(int)),
                              weft_zeros_or_die(channel_count, sizeof(int[WEFT_DIRECTIONS]))};
}

void weft_free_layout(struct weft_layout layout) {
  free(layout.processes);
  free(layout.ends);
}

/* ---- Groups ---- */

static struct member *group_of(const struct partition *partition, int process) {
  struct member *const members = partition->members;
  while (members[process].leader != process)
    process = members[process].leader = members[members[process].leader].leader;
  return &members[process];
}

/* Rank 0 wins, since some cannot leave it. */
static void join(const struct partition *partition, int one, int other) {
  struct member *const kept = group_of(partition, one), *const added = group_of(partition, other);
  if (kept == added)
    return;
  added->leader = kept->number;
  kept->weight += added->weight;
  if (kept->rank == NONE || added->rank == 0)
    kept->rank = added->rank;
}

static void add_candidate(const struct partition *partition, const struct weft_rank_plan *plan,
                          int end, int process) {
  if (plan)
    partition->holders[end] = plan->weft_holders[end] < 0 ? NONE : plan->weft_holders[end];
  else if (partition->holders[end] == NONE)
    partition->holders[end] = process;
  else
    join(partition, partition->holders[end], process);
}

static void add_candidacies(const struct partition *partition, const struct weft_rank_plan *plan,
                            const struct weft_process *process, enum weft_direction direction) {
  const struct weft_network *const network = partition->network;
  const struct weft_ports *const ports = &process->ports[direction];
  for (const struct weft_port_range *range = ports->ranges; range < ports->ranges + ports->count;
       range++)
    for (int step = 0; step < range->count; step++)
      add_candidate(partition, plan, 2 * weft_index_at(range, step) + (int)direction,
                    process->index);
  for (int index = 0; weft_strays(process, direction) && index < network->channel_count; index++)
    if (network->channels[index]->ends[direction].listed.total == 0 ||
        (plan && plan->weft_holders[2 * index + (int)direction] >= 0))
      add_candidate(partition, plan, 2 * index + (int)direction, process->index);
}

static void form_groups(const struct partition *partition, const struct weft_traveller *travellers,
                        const struct weft_rank_plan *plan) {
  const struct weft_network *const network = partition->network;
  for (int number = 0; number < network->process_count; number++) {
    const int wish = plan && plan->weft_ranks[number] >= 0
                         ? plan->weft_ranks[number] % partition->rank_count
                         : NONE;
    partition->members[number] = (struct member){network->processes[number]->kind,
                                                 number,
                                                 number,
                                                 travellers[number].luggage_count > 0 ? wish : 0,
                                                 weft_greater_real(travellers[number].weight, 1),
                                                 NONE,
                                                 NONE};
  }
  for (int end = 0; end < 2 * network->channel_count; end++)
    partition->holders[end] = NONE;
  for (int number = 0; number < network->process_count; number++)
    for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
      add_candidacies(partition, plan, network->processes[number], direction);
  for (int end = 0; end < 2 * network->channel_count; end++)
    if (partition->holders[end] != NONE) {
      struct member *const group = group_of(partition, partition->holders[end]);
      partition->next_ends[end] = group->first_end;
      group->first_end = end;
    }
}

/* ---- Dealing ---- */

static void settle(const struct partition *partition, struct member *group, int rank) {
  group->rank = rank;
  partition->loads[rank] += group->weight;
  for (int end = group->first_end; end != NONE; end = partition->next_ends[end]) {
    const int other = partition->holders[end ^ 1];
    if (other != NONE)
      group_of(partition, other)->neighbour = rank;
  }
}

/* Among the ranks whose share is `share`. */
static int least_loaded(const struct partition *partition, int share) {
  int best = NONE;
  for (int rank = 0; rank < partition->rank_count; rank++)
    if (partition->shares[rank] == share &&
        (best == NONE || partition->loads[rank] < partition->loads[best]))
      best = rank;
  return best;
}

static void share_out(const struct partition *partition, int count) {
  const int even = count / partition->rank_count;
  for (int rank = 0; rank < partition->rank_count; rank++)
    partition->shares[rank] = even;
  for (int left = count % partition->rank_count; left > 0; left--)
    partition->shares[least_loaded(partition, even)]++;
}

static int greatest_share(const struct partition *partition) {
  int greatest = 0;
  for (int rank = 0; rank < partition->rank_count; rank++)
    greatest = partition->shares[rank] > greatest ? partition->shares[rank] : greatest;
  return greatest;
}

static bool has_channel_with(const struct partition *partition, const struct member *group,
                             const struct member *other) {
  for (int end = group->first_end; end != NONE; end = partition->next_ends[end])
    if (partition->holders[end ^ 1] != NONE &&
        group_of(partition, partition->holders[end ^ 1]) == other)
      return true;
  return false;
}

/* A chain is cut into runs, and the workers of a farm take turns. */
static void deal_instances(const struct partition *partition, struct member *const *groups,
                           int count) {
  share_out(partition, count);
  for (int index = 0, rank = NONE; index < count; index++) {
    if (rank == NONE || partition->shares[rank] == 0 ||
        !has_channel_with(partition, groups[index], groups[index - 1]))
      rank = least_loaded(partition, greatest_share(partition));
    partition->shares[rank]--;
    settle(partition, groups[index], rank);
  }
}

/* It stays with a neighbour unless that makes the loads uneven, or leaves a rank idle. */
static void deal_single(const struct partition *partition, struct member *group) {
  share_out(partition, 0);
  const int least = least_loaded(partition, 0);
  const double *const loads = partition->loads;
  const bool stays = group->neighbour != NONE && loads[least] > 0 &&
                     loads[group->neighbour] - loads[least] < group->weight / 2;
  settle(partition, group, stays ? group->neighbour : least);
}

/* The heaviest first, and each kind together. */
static int compare_groups(const void *first, const void *second) {
  const struct member *const a = *(struct member *const *)first;
  const struct member *const b = *(struct member *const *)second;
  if (a->weight != b->weight)
    return a->weight > b->weight ? -1 : 1;
  if (a->kind != b->kind)
    return (uintptr_t)a->kind < (uintptr_t)b->kind ? -1 : 1;
  return a->number - b->number;
}

static void deal_groups(const struct partition *partition) {
  struct member **const groups =
      weft_zeros_or_die(partition->network->process_count, sizeof *groups);
  int count = 0;
  for (int number = 0; number < partition->network->process_count; number++) {
    struct member *const member = &partition->members[number];
    if (member->leader == number && member->rank == NONE)
      groups[count++] = member;
    else if (member->leader == number)
      settle(partition, member, member->rank);
  }
  qsort(groups, (size_t)count, sizeof *groups, compare_groups);
  for (int first = 0, beyond = 0; first < count; first = beyond) {
    while (beyond < count && groups[beyond]->kind == groups[first]->kind)
      beyond++;
    if (beyond - first == 1)
      deal_single(partition, groups[first]);
    else
      deal_instances(partition, groups + first, beyond - first);
  }
  free(groups);
}

/* An end that nobody may use is closed at the start, and lies with the opposite one. */
static struct weft_layout layout_of(const struct partition *partition) {
  const struct weft_network *const network = partition->network;
  struct weft_layout layout = weft_make_layout(network->process_count, network->channel_count);
  for (int number = 0; number < network->process_count; number++) {
    const int rank = layout.processes[number] = group_of(partition, number)->rank;
    layout.rank_count = rank < layout.rank_count ? layout.rank_count : rank + 1;
  }
  for (int end = 0; end < 2 * network->channel_count; end++) {
    const int holder = partition->holders[partition->holders[end] == NONE ? end ^ 1 : end];
    layout.ends[end / 2][end % 2] = holder == NONE ? 0 : layout.processes[holder];
  }
  return layout;
}

struct weft_layout weft_partition(const struct weft_network *network,
                                  const struct weft_traveller *travellers,
                                  const struct weft_rank_plan *plan, int rank_count) {
  const int end_count = 2 * network->channel_count;
  const struct partition partition = {
      network,
      weft_zeros_or_die(network->process_count, sizeof(struct member)),
      weft_zeros_or_die(end_count, sizeof(int)),
      weft_zeros_or_die(end_count, sizeof(int)),
      rank_count,
      weft_zeros_or_die(rank_count, sizeof(double)),
      weft_zeros_or_die(rank_count, sizeof(int))};
  const bool fits = plan && plan->weft_process_count == network->process_count &&
                    plan->weft_channel_count == network->channel_count;
  form_groups(&partition, travellers, fits ? plan : NULL);
  deal_groups(&partition);
  const struct weft_layout layout = layout_of(&partition);
  free(partition.members);
  free(partition.holders);
  free(partition.next_ends);
  free(partition.loads);
  free(partition.shares);
  return layout;
}
