/* How a thread becomes a node, and stops being one. */
#include "runtime/mcapi/node.h"

#include "runtime/mcapi/members.h"
#include "runtime/mcapi/requests.h"

#include <stdlib.h>

_Thread_local struct node *weft_mcapi_self;
static _Thread_local bool is_founder; /* this thread made its node, and did not join it */

static pthread_key_t at_thread_exit;
static bool has_hooks;

static const mcapi_info_t implementation = {
    .mcapi_version = 0x2015,
    .implementation_version = 0x1000,
    .number_of_domains = MCAPI_MAX_DOMAIN,
    .number_of_nodes = MCAPI_MAX_NODE,
    .number_of_ports = MCAPI_MAX_PORT,
};

static void forget_node(void) {
  weft_mcapi_self = NULL;
  pthread_setspecific(at_thread_exit, NULL);
}

static mcapi_status_t leave(struct node *node, bool must_be_last) {
  struct system *const system = node->system;
  weft_mcapi_lock(system);
  const bool is_last = node->thread_count == 1;
  if (must_be_last && !is_last)
    return unlock_with(node, MCAPI_ERR_NODE_FINALFAILED);
  node->thread_count--;
  if (is_last)
    weft_mcapi_remove_node(node->shared, node->index);
  weft_mcapi_unlock(system);
  if (is_last) {
    weft_mcapi_free_requests(node);
    pthread_mutex_destroy(&node->turn);
    free(node);
  }
  forget_node();
  weft_mcapi_detach(system);
  return MCAPI_SUCCESS;
}

static void leave_with_thread(void *node) {
  leave(node, false);
}

static void install_hooks(void) {
  has_hooks = pthread_key_create(&at_thread_exit, leave_with_thread) == 0 &&
              pthread_atfork(NULL, NULL, forget_node) == 0;
}

static mcapi_status_t found(struct system *system, unsigned name, bool is_shared) {
  static atomic_uint serials;
  struct node *const node = malloc(sizeof *node);
  const unsigned index = node ? weft_mcapi_add_node(system, name) : 0;
  if (!index) {
    free(node);
    return MCAPI_ERR_NODE_INITFAILED;
  }
  *node = (struct node){.system = system,
                        .shared = system->shared,
                        .record = &system->shared->nodes[index],
                        .index = index,
                        .is_shared = is_shared,
                        .turn = PTHREAD_MUTEX_INITIALIZER,
                        .thread_count = 1,
                        .serial = ++serials};
  node->record->local = weft_mcapi_self = node;
  is_founder = true;
  return MCAPI_SUCCESS;
}

static mcapi_status_t found_or_join(struct system *system, unsigned name, bool is_shared) {
  const cell *const holder = &system->shared->node_by_name[name];
  if (*holder)
    weft_mcapi_bury_dead(system);
  if (!*holder)
    return found(system, name, is_shared);
  const struct node_record *const record = &system->shared->nodes[*holder];
  if (!is_shared || record->process != system->process || !record->local->is_shared)
    return MCAPI_ERR_NODE_INITIALIZED;
  record->local->thread_count++;
  weft_mcapi_self = record->local;
  is_founder = false;
  return MCAPI_SUCCESS;
}

static mcapi_status_t become(unsigned name, mcapi_param_t parameters) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_hooks);
  struct system *const system = has_hooks ? weft_mcapi_attach(parameters.private_system) : NULL;
  if (!system)
    return MCAPI_ERR_NODE_INITFAILED;
  weft_mcapi_lock(system);
  const mcapi_status_t outcome = found_or_join(system, name, parameters.shared_node);
  weft_mcapi_unlock(system);
  if (outcome == MCAPI_SUCCESS)
    pthread_setspecific(at_thread_exit, weft_mcapi_self);
  else
    weft_mcapi_detach(system);
  return outcome;
}

void mcapi_initialize(mcapi_domain_t domain_id, mcapi_node_t node_id,
                      const mcapi_node_attributes_t *attributes, const mcapi_param_t *parameters,
                      mcapi_info_t *info, mcapi_status_t *status) {
  mcapi_status_t outcome = check_ids(domain_id, node_id);
  if (!info || (attributes && attributes->type != MCAPI_NODE_ATTR_TYPE_REGULAR))
    outcome = MCAPI_ERR_PARAMETER;
  if (outcome == MCAPI_SUCCESS && weft_mcapi_self)
    outcome = MCAPI_ERR_NODE_INITIALIZED;
  if (outcome == MCAPI_SUCCESS)
    outcome = become(name_of(domain_id, node_id), parameters ? *parameters : (mcapi_param_t){0});
  if (outcome == MCAPI_SUCCESS)
    *info = implementation;
  report(status, outcome);
}

void mcapi_finalize(mcapi_status_t *status) {
  report(status, weft_mcapi_self ? leave(weft_mcapi_self, is_founder) : MCAPI_ERR_NODE_NOTINIT);
}

mcapi_domain_t mcapi_domain_id_get(mcapi_status_t *status) {
  AS_NODE(status, MCAPI_SUCCESS);
  return node ? node->record->name / MCAPI_MAX_NODE : MCAPI_DOMAIN_INVALID;
}

mcapi_node_t mcapi_node_id_get(mcapi_status_t *status) {
  AS_NODE(status, MCAPI_SUCCESS);
  return node ? node->record->name % MCAPI_MAX_NODE : MCAPI_NODE_INVALID;
}
