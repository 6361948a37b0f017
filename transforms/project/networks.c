#include "transforms/project/networks.h"

#include "transforms/agents/subgraph.h"
#include "transforms/network/placement.h"
#include "transforms/network/profiling.h"

void find_networks(void *subject) {
  struct job *job = subject;
  const struct program *program = &job->program;
  struct conducts *conducts = NEW(
      job->arena, struct conducts,
      .bounder.effects = NEW(job->arena, struct effects, .arena = job->arena, .program = program));
  bool has_any = false;
  EACH (member, job->members)
    has_any |= (*member)->has_networks;
  for (size_t index = 0; has_any && index < job->members.count; index++) {
    struct member *member = job->members.items[index];
    struct translation *translation = member->translation;
    member->sites = find_sites(conducts, member->unit, &translation->diagnostics);
    if (!job->request->only_models)
      warn_of_exits(&translation->diagnostics, &member->sites);
    translation->has_faulty_network = has_errors(&translation->diagnostics);
    EACH (site, member->sites)
      EACH (unit, site->relied_on)
        member_of(job, *unit)->is_relied_on = true;
  }
  if (job->request->target->has_ranks)
    prepare_for_ranks(conducts, job);
}

void find_agents(void *subject) {
  struct member *member = subject;
  struct agent_numbers numbers = {0};
  EACH (function, member->functions)
    EACH (plan, (*function)->chosen)
      form_agents(member->arena, *plan, &numbers);
}

static struct networks networks_of(const struct member *member) {
  struct networks networks = {0};
  EACH (site, member->sites)
    if (site->network)
      APPEND(member->job->arena, &networks, site->network);
  EACH (plan, member->pipelines)
    if ((*plan)->network)
      APPEND(member->job->arena, &networks, (*plan)->network);
  EACH (function, member->functions)
    EACH (plan, (*function)->chosen)
      EACH (subgraph, (*plan)->subgraphs)
        APPEND(member->job->arena, &networks, (*subgraph)->network);
  return networks;
}

void find_pipelines(void *subject) {
  const struct job *job = subject;
  EACH (each, job->members) {
    struct member *member = *each;
    if (member->has_pipelines)
      member->pipelines = plan_pipelines(member->arena, &job->program, member->unit);
    EACH (plan, member->pipelines)
      EACH (unit, (*plan)->relied_on)
        member_of(job, *unit)->is_relied_on = true;
  }
}

void profile_networks(void *subject) {
  const struct job *job = subject;
  EACH (member, job->members) {
    const struct networks networks = networks_of(*member);
    struct translation *translation = (*member)->translation;
    if (networks.count && !translation->has_faulty_network)
      prepare_profiling(&translation->diagnostics, &networks,
                        key_of_source(job->arena, &job->program, (*member)->unit), job->request);
  }
}

/* A name that the mapping has wrong counts against the last file with a network. It comes first,
 * since other faults may follow from it. */
static bool check_mapping(const struct job *job) {
  struct networks networks = {0};
  struct translation *last = NULL;
  EACH (member, job->members) {
    const struct networks own = networks_of(*member);
    EACH (network, own)
      if (!(*member)->translation->has_faulty_network) {
        last = (*member)->translation;
        APPEND(job->arena, &networks, *network);
      }
  }
  if (!last)
    return false;
  check_mapped_names(&last->diagnostics, job->request->placement->mapping, &networks);
  last->has_faulty_network = has_errors(&last->diagnostics);
  return !last->has_faulty_network;
}

void place_networks(void *subject) {
  const struct job *job = subject;
  if (!check_mapping(job))
    return;
  EACH (member, job->members) {
    struct translation *translation = (*member)->translation;
    const struct networks networks = networks_of(*member);
    EACH (network, networks)
      if (!translation->has_faulty_network) {
        place_network(&translation->diagnostics, *network, *job->request->placement);
        translation->has_faulty_network = has_errors(&translation->diagnostics);
      }
  }
}
