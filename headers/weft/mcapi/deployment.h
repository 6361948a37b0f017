/* network.h and processes.h over standard MCAPI and pthreads. doc/targets.md describes it. A block
 * runs as under libweft, but what it opens and adds only fills in the rows of its plan. */
#ifndef WEFT_MCAPI_DEPLOYMENT_H
#define WEFT_MCAPI_DEPLOYMENT_H

#include <weft/capacity.h>
#include <weft/mcapi/nodes.h>
#include <weft/mcapi/tallies.h>
#include <weft/mcapi/windows.h>

enum {
  WEFT_ARGUMENT_ALIGNMENT = 256,
  WEFT_FIRST_CAPACITY = 1 << 16, /* where only a run shows that it is 0 */
  WEFT_MOST_BUFFERS = 1 << 12
};

static pthread_mutex_t weft_program_lock = PTHREAD_MUTEX_INITIALIZER;
static struct weft_network *weft_running_networks; /* in the order of their nodes */

/* ---- The block ---- */

struct weft_network *weft_deploy_network(const struct weft_network_plan *plan, const char *file,
                                         int line, const char *obstacle);
WEFT_ONCE struct weft_network *weft_deploy_network(const struct weft_network_plan *plan,
                                                   const char *file, int line,
                                                   const char *obstacle) {
  const int saved_errno = errno;
  struct weft_network_tally *tally = weft_count_network(plan, file, line, obstacle);
  errno = saved_errno;
  if (obstacle)
    return NULL;
  struct weft_process *parent = weft_this_process;
  struct weft_network *network = weft_must_have(malloc(sizeof *network));
  *network = (struct weft_network){
      .plan = plan,
      .tally = tally,
      .takes_turns = tally->is_switched_off || (parent && parent->network->takes_turns),
      .parent = parent,
      .file = file,
      .line = line,
      .processes = weft_must_have(calloc(plan->node_count + 1U, sizeof *network->processes)),
      .channels = weft_must_have(calloc(plan->fifo_count + 1U, sizeof *network->channels)),
      .outer = weft_network_in_making,
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .all_arrived = PTHREAD_COND_INITIALIZER};
  return weft_network_in_making = network;
}

WEFT_ONCE struct weft_network *weft_begin_network(struct weft_region *region, const char *weft_file,
                                                  int weft_line, const char *weft_obstacle_found,
                                                  const struct weft_deployment *deployment) {
  (void)region, (void)weft_obstacle_found, (void)deployment;
  weft_halt(weft_file, weft_line, "this network needs --to mcapi, like the program's others");
}

WEFT_ONCE weft_deployer *weft_linked_deployer(void) {
  return weft_deploy_network;
}

WEFT_ONCE int weft_is_building(void) {
  return weft_network_in_making != NULL;
}

WEFT_ONCE int weft_is_in_network(void) {
  return weft_network_in_making || weft_this_process;
}

static void weft_expect_shape(const struct weft_network *network, bool is_as_planned) {
  if (!is_as_planned)
    weft_halt(network->file, network->line,
              "this network is not the one that was deployed; rewrite it");
}

static void weft_join_end(struct weft_channel *channel, bool writes, int process) {
  if (process == WEFT_NO_NODE)
    return;
  struct weft_fifo_end *end = writes ? &channel->writer : &channel->reader;
  end->process = &channel->network->processes[process];
  struct weft_channel **list = writes ? &end->process->outputs : &end->process->inputs;
  end->next = *list;
  *list = channel;
}

/* A capacity that only a run knows gets buffers to spare. */
static void weft_size_fifo(struct weft_channel *channel, size_t stated) {
  const struct weft_fifo_plan *plan = channel->plan;
  channel->grows = plan->capacity ? plan->grows : !stated;
  channel->capacity = plan->capacity ? plan->capacity : stated ? stated : WEFT_FIRST_CAPACITY;
  const size_t ample = weft_ample_buffers(channel->capacity, plan->packet_size);
  channel->packet_size = plan->packet_size;
  channel->buffer_count =
      plan->buffer_count ? plan->buffer_count : weft_lesser_size(ample, WEFT_MOST_BUFFERS);
}

WEFT_ONCE weft_channel *weft_open(const char *name, size_t capacity) {
  struct weft_network *network = weft_network_in_making;
  (void)name;
  if (!network)
    return weft_must_have(calloc(1, sizeof(weft_channel)));
  weft_expect_shape(network, network->channel_count < network->plan->fifo_count);
  const struct weft_fifo_plan *plan = &network->plan->fifos[network->channel_count];
  weft_channel *channel = &network->channels[network->channel_count++];
  channel->network = network;
  channel->plan = plan;
  weft_size_fifo(channel, capacity);
  weft_join_end(channel, true, plan->sender.process);
  weft_join_end(channel, false, plan->receiver.process);
  return channel;
}

/* What an inner process prints, its parent prints as far as the parent's neighbours can tell. */
static void weft_count_printer(struct weft_process *process) {
  for (; process; process = process->network->parent) {
    struct weft_network *network = process->network;
    pthread_mutex_lock(&network->lock);
    network->printer_count += !process->prints;
    process->prints = true;
    if (network->printer_count > 1)
      weft_note_shared_output(network->tally);
    pthread_mutex_unlock(&network->lock);
  }
}

WEFT_ONCE struct weft_process *weft_add_process(const struct weft_process_kind *kind,
                                                const void *weft_arguments, const char *weft_file,
                                                int weft_line) {
  struct weft_network *network = weft_network_in_making;
  const struct weft_node_plan *nodes = network->plan->nodes;
  const size_t size = kind->weft_argument_size, unit = WEFT_ARGUMENT_ALIGNMENT;
  (void)weft_file, (void)weft_line;
  weft_expect_shape(network, network->process_count < network->plan->node_count &&
                                 !strcmp(nodes[network->process_count].kind, kind->weft_name));
  struct weft_process *process = &network->processes[network->process_count];
  process->network = network;
  process->plan = &nodes[network->process_count++];
  process->kind = kind;
  process->arguments = weft_must_have(aligned_alloc(unit, (size / unit + 1) * unit));
  if (size)
    memcpy(process->arguments, weft_arguments, size);
  pthread_cond_init(&process->may_run, NULL);
  if (kind->weft_traits & WEFT_PRINTS)
    weft_count_printer(process);
  return process;
}

/* The plan has the ends and the names already. */
WEFT_ONCE void weft_give_ports(struct weft_process *process, weft_channel *const *weft_ports,
                               long weft_count, unsigned weft_ends) {
  (void)process, (void)weft_ports, (void)weft_count, (void)weft_ends;
}

WEFT_ONCE void weft_name_process(struct weft_process *process, const char *weft_name) {
  (void)process, (void)weft_name;
}

/* ---- Its end ---- */

/* Networks that run at the same time need different nodes. This takes the first gap. */
static void weft_claim_nodes(struct weft_network *network) {
  pthread_mutex_lock(&weft_program_lock);
  struct weft_network **link = &weft_running_networks;
  for (; *link && (*link)->first_node < network->first_node + network->process_count;
       link = &(*link)->next)
    network->first_node = (*link)->first_node + (*link)->process_count;
  network->next = *link;
  *link = network;
  pthread_mutex_unlock(&weft_program_lock);
}

static void weft_discard_network(struct weft_network *network) {
  pthread_mutex_lock(&weft_program_lock);
  for (struct weft_network **link = &weft_running_networks; *link; link = &(*link)->next)
    if (*link == network) {
      *link = network->next;
      break;
    }
  pthread_mutex_unlock(&weft_program_lock);
  for (int index = 0; index < network->process_count; index++) {
    free(network->processes[index].arguments);
    pthread_cond_destroy(&network->processes[index].may_run);
  }
  for (int index = 0; index < network->channel_count; index++) {
    free(network->channels[index].aside.memory);
    free(network->channels[index].writer.window.memory);
    free(network->channels[index].reader.window.memory);
  }
  pthread_mutex_destroy(&network->lock);
  pthread_cond_destroy(&network->all_arrived);
  free(network->processes);
  free(network->channels);
  free(network);
}

static const char *weft_run_network(struct weft_network **pointer) {
  struct weft_network *network = *pointer;
  const int saved_errno = errno;
  *pointer = NULL;
  weft_network_in_making = network->outer;
  weft_expect_shape(network, network->process_count == network->plan->node_count &&
                                 network->channel_count == network->plan->fifo_count);
  for (int index = 0; index < network->process_count; index++) {
    struct weft_process *process = &network->processes[index];
    process->has_effects = !(process->kind->weft_traits & WEFT_NO_EFFECTS) || !process->outputs;
  }
  weft_claim_nodes(network);
  weft_run_nodes(network);
  const char *lack = network->lack;
  if (lack)
    weft_take_back_network_run(network->tally, lack);
  weft_discard_network(network);
  errno = saved_errno;
  return lack;
}

WEFT_ONCE void weft_end_network(struct weft_network **pointer) {
  if (*pointer)
    weft_run_network(pointer);
}

WEFT_ONCE const char *weft_try_network(struct weft_network **pointer) {
  (*pointer)->may_fall_back = true;
  return weft_run_network(pointer);
}

/* ---- For the guards of NAME.weft.h ---- */

int weft_same_tokens(const char *first, const char *second);
WEFT_ONCE int weft_same_tokens(const char *first, const char *second) {
  return weft_are_spelled_alike(first, second);
}

#endif
