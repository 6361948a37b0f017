#include "transforms/network/ranks.h"

#include "transforms/network/placement.h"
#include "transforms/project/members.h"

/* ---- Globals ---- */

static void keep_home(struct arena *arena, struct mobility *mobility,
                      const struct variable *variable) {
  mobility->obstacle =
      format(arena, "Weft has no place to take the address of '%s'", variable->name);
  mobility->place = variable->place;
}

/* The name is the same in each command that sees both files. */
static bool borrow_address(const struct job *job, struct luggage *item) {
  const struct function *user = item->user;
  const struct file *file = user->unit->file;
  const bool has_room = user->place.file == file && user->before.exists;
  if (!has_room && !item->variable->is_declared_early)
    return false;
  struct member *member = member_of(job, user->unit);
  item->lender = format(job->arena, "weft_address_%016lx_%s", fingerprint(file->bytes, file->size),
                        item->variable->name);
  EACH (loan, member->loans)
    if (loan->variable == item->variable)
      return true;
  APPEND(job->arena, &member->loans,
         (struct loan){item->lender, item->variable, has_room ? user->before.offset : 0});
  return true;
}

/* A kind's starter stands before the first function of the file that calls it. */
static void prepare_kind(struct conducts *conducts, const struct job *job,
                         const struct networks *networks, const struct site *site,
                         struct process_kind *kind) {
  struct mobility *mobility = judge_mobility(conducts, kind, networks);
  EACH (item, mobility->luggage)
    if (!mobility->obstacle && item->variable && !global_before(site->function, item->variable) &&
        !borrow_address(job, item))
      keep_home(job->arena, mobility, item->variable);
  kind->mobility = mobility;
}

/* The block's run on the machine has made kinds of its own. */
static void share_mobility(const struct sites *sites, const struct network *network) {
  EACH (process, network->processes)
    EACH (site, *sites)
      EACH (kind, site->kinds)
        if (equal((*kind)->name, process->kind->name))
          process->mobility = (*kind)->mobility;
}

void prepare_for_ranks(struct conducts *conducts, struct job *job) {
  struct networks networks = {0};
  EACH (member, job->members)
    EACH (site, (*member)->sites)
      if (site->network && site->network->world)
        APPEND(job->arena, &networks, site->network);
  EACH (member, job->members) {
    EACH (site, (*member)->sites)
      EACH (kind, site->kinds)
        if (!(*kind)->mobility)
          prepare_kind(conducts, job, &networks, site, *kind);
    EACH (site, (*member)->sites)
      if (site->network) {
        site->network->has_ranks = true;
        share_mobility(&(*member)->sites, site->network);
      }
  }
}

void prepare_dol_kind(struct conducts *conducts, struct network *network,
                      struct process_kind *kind) {
  struct mobility *mobility =
      judge_mobility(conducts, kind, &(struct networks){&network, .count = 1});
  EACH (item, mobility->luggage)
    if (!mobility->obstacle && item->variable && item->variable->unit != kind->function->unit)
      keep_home(conducts->bounder.effects->arena, mobility, item->variable);
  kind->mobility = mobility;
  network->has_ranks = true;
  EACH (process, network->processes)
    if (process->kind == kind)
      process->mobility = mobility;
}

bool can_move(const struct process_kind *kind) {
  return kind->mobility && !kind->mobility->obstacle;
}

/* ---- Mappings ---- */

/* On a platform of one domain, a mapping can tell processes apart only by their cores. */
static int domain_of(const struct network *network, size_t process) {
  const struct network_placement *placement = network->placement;
  if (!placement)
    return UNASSIGNED;
  const struct assignment wish = placement->processes[process].wish;
  const bool goes_by_core = placement->wishes.board->domains.count == 1 && wish.core != UNASSIGNED;
  return goes_by_core ? wish.core : wish.domain;
}

/* That of the first process that must stay; or else the one that is kept for I/O. */
static int domain_of_rank_0(const struct network *network) {
  for (size_t number = 0; number < network->processes.count; number++)
    if (must_stay(&network->processes.items[number]) && domain_of(network, number) != UNASSIGNED)
      return domain_of(network, number);
  const struct board *board = network->placement ? network->placement->wishes.board : NULL;
  for (size_t domain = 0; board && domain < board->domains.count; domain++)
    if (board->domains.items[domain].does_io)
      return (int)domain;
  return UNASSIGNED;
}

/* The other domains that are used follow in the platform's order. */
int *ranks_of_mapping(struct arena *arena, const struct network *network) {
  const int home = domain_of_rank_0(network);
  struct process_numbers used = {0};
  for (size_t number = 0; number < network->processes.count; number++) {
    const int domain = domain_of(network, number);
    if (domain != UNASSIGNED && domain != home && !CONTAINS(used, domain))
      APPEND(arena, &used, domain);
  }
  int *ranks = NEW_ARRAY(arena, int, network->processes.count);
  for (size_t number = 0; number < network->processes.count; number++) {
    const int domain = domain_of(network, number);
    ranks[number] = domain == UNASSIGNED ? UNASSIGNED : domain != home && home != UNASSIGNED;
    EACH (other, used)
      ranks[number] += domain != home && *other < domain;
  }
  return ranks;
}

/* ---- Remarks ---- */

void explain_mobility(struct diagnostics *diagnostics, const struct process_kind *kind) {
  const struct mobility *mobility = kind->mobility;
  if (mobility && mobility->obstacle)
    tell_fate(diagnostics, FATE_LEFT_ALONE, SEVERITY_REMARK, mobility->place,
              "'%s' stays on rank 0, since %s", kind->name, mobility->obstacle);
  else if (mobility)
    diagnose(diagnostics, SEVERITY_REMARK, kind->function->place, "'%s' may run on any rank",
             kind->name);
  if (mobility && !mobility->obstacle && mobility->unbounded.file)
    diagnose(diagnostics, SEVERITY_NOTE, mobility->unbounded,
             "Weft has no bound on what is read here, so it sends the memory around it too");
}

void explain_ranks(struct diagnostics *diagnostics, const struct network *network) {
  if (!network->has_ranks)
    return;
  EACH (channel, network->channels)
    if (channel->reader == THE_BLOCK)
      tell_fate(
          diagnostics, FATE_LEFT_ALONE, SEVERITY_REMARK, channel->place,
          "the network stays on rank 0, since its block waits for '%s'; read that in a process",
          channel->name);
  const int *ranks = ranks_of_mapping(diagnostics->arena, network);
  EACH (process, network->processes)
    if (process->mobility && must_stay(process) && ranks[process - network->processes.items] > 0)
      diagnose(diagnostics, SEVERITY_WARNING, process->mobility->place,
               "'%s' stays on rank 0 against the mapping, since %s", process->name,
               process->mobility->obstacle);
}
