#include "runtime/mcapi/members.h"

#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/directory.h"
#include "runtime/mcapi/lock.h"

static cell *find_vacancy(struct shared *shared) {
  for (cell *entry = shared->processes; entry < shared->processes + PROCESS_LIMIT; entry++)
    if (!*entry)
      return entry;
  return NULL;
}

bool weft_mcapi_enrol(struct system *system) {
  if (!weft_mcapi_show_life(system))
    return false;
  weft_mcapi_lock(system);
  weft_mcapi_bury_dead(system);
  cell *const entry = find_vacancy(system->shared);
  if (entry)
    weft_mcapi_store(system->shared, entry, system->process);
  weft_mcapi_unlock(system);
  return entry != NULL;
}

/* The entry goes last, so that another process finishes the job if this one dies too. */
static void bury(struct shared *shared, cell *entry) {
  for (unsigned node = 1; node <= shared->last_node; node++)
    if (shared->nodes[node].process == *entry)
      weft_mcapi_remove_node(shared, node);
  weft_mcapi_notify_all(shared);
  weft_mcapi_store(shared, entry, 0);
  weft_mcapi_commit(shared);
}

void weft_mcapi_bury_dead(struct system *system) {
  struct shared *const shared = system->shared;
  for (cell *entry = shared->processes; entry < shared->processes + PROCESS_LIMIT; entry++)
    if (*entry && !weft_mcapi_is_alive(system, *entry))
      bury(shared, entry);
}

unsigned weft_mcapi_add_node(struct system *system, unsigned name) {
  struct shared *const shared = system->shared;
  const unsigned node = shared->free_node ? shared->free_node : shared->last_node + 1;
  if (node > NODE_LIMIT)
    return 0;
  struct node_record *const record = &shared->nodes[node];
  if (shared->free_node)
    weft_mcapi_store(shared, &shared->free_node, record->next_free);
  else
    weft_mcapi_store(shared, &shared->last_node, node);
  weft_mcapi_store(shared, &record->process, system->process);
  weft_mcapi_store(shared, &record->name, name);
  weft_mcapi_store(shared, &shared->node_by_name[name], node);
  weft_mcapi_hang_bell(shared, record);
  return node;
}

void weft_mcapi_remove_node(struct shared *shared, unsigned node) {
  struct node_record *const record = &shared->nodes[node];
  while (record->first_endpoint)
    weft_mcapi_remove_endpoint(shared, &shared->endpoints[record->first_endpoint]);
  weft_mcapi_store(shared, &shared->node_by_name[record->name], 0);
  weft_mcapi_store(shared, &record->process, 0);
  weft_mcapi_store(shared, &record->next_free, shared->free_node);
  weft_mcapi_store(shared, &shared->free_node, node);
  weft_mcapi_commit(shared);
  weft_mcapi_remove_bell(shared, record);
}
