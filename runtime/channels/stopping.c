#include "runtime/channels/stopping.h"

#include "runtime/channels/courier.h"
#include "runtime/channels/gate.h"
#include "runtime/channels/ports.h"

static bool is_running(const struct weft_process *process) {
  return !process->has_returned && !process->is_stopping;
}

static bool may_be_stopped(const struct weft_process *process) {
  return is_running(process) && (process->traits & WEFT_NO_EFFECTS) && process->has_write_ends;
}

void weft_stop(struct weft_process *process) {
  if (!is_running(process))
    return;
  weft_tell_courier(process->network, WEFT_STOPS, process, NULL);
  process->is_stopping = true;
  process->network->has_stopped_some = true;
  weft_unpark(process);
  const struct weft_network *const inner = process->building;
  for (int index = 0; inner && !inner->runs_to_its_end && index < inner->process_count; index++)
    weft_stop(inner->processes[index]);
}

static bool has_reader(struct weft_process *process, struct weft_end *end) {
  (void)process;
  return !weft_opposite(end)->closed;
}

static bool has_lost_reader(struct weft_process *process, struct weft_end *end) {
  return !has_reader(process, end);
}

void weft_stop_if_unheard(struct weft_process *process) {
  if (process && may_be_stopped(process) && !weft_any_usable(process, WEFT_WRITING, has_reader))
    weft_stop(process);
}

/* ---- The sweep ---- */

static void need(struct weft_process *process) {
  if (process->is_needed || !is_running(process))
    return;
  process->is_needed = true;
  process->next_needed = process->network->newly_needed;
  process->network->newly_needed = process;
}

static void want(struct weft_channel *channel) {
  const struct weft_end *const end = &channel->ends[WEFT_WRITING];
  struct weft_process *const writer = end->owner ? end->owner : weft_holder_of(end);
  channel->is_wanted = true;
  if (writer)
    need(writer);
}

static bool want_input(struct weft_process *process, struct weft_end *end) {
  if (end->channel->network == process->network)
    want(end->channel);
  return false;
}

static bool feeds_need(struct weft_process *process, struct weft_end *end) {
  return end->channel->network == process->network ? end->channel->is_wanted
                                                   : has_reader(process, end);
}

static void mark_roots(struct weft_network *network) {
  for (int index = 0; index < network->process_count; index++) {
    network->processes[index]->is_needed = false;
    if (!may_be_stopped(network->processes[index]))
      need(network->processes[index]);
  }
  for (int index = 0; index < network->channel_count; index++) {
    struct weft_channel *const channel = network->channels[index];
    const struct weft_end *const end = &channel->ends[WEFT_READING];
    channel->is_wanted = false;
    if (!network->is_complete && !end->owner && !end->closed) /* the block may yet read it */
      want(channel);
  }
}

static bool is_unneeded(const struct weft_process *process) {
  return is_running(process) && !process->is_needed;
}

/* Need flows upstream. A channel does not know its writer if several might be, so those ask. */
static void spread_need(struct weft_network *network) {
  do {
    for (struct weft_process *process; (process = network->newly_needed);) {
      network->newly_needed = process->next_needed;
      weft_any_usable(process, WEFT_READING, want_input);
    }
    for (int index = 0; index < network->process_count; index++) {
      struct weft_process *const process = network->processes[index];
      if (is_unneeded(process) && weft_any_usable(process, WEFT_WRITING, feeds_need))
        need(process);
    }
  } while (network->newly_needed);
}

static bool has_cause_to_stop(const struct weft_network *network) {
  bool found = network->has_stopped_some;
  for (int index = 0; !found && index < network->process_count; index++)
    found = is_unneeded(network->processes[index]) &&
            weft_any_usable(network->processes[index], WEFT_WRITING, has_lost_reader);
  return found;
}

bool weft_sweep_network(struct weft_network *network) {
  if (network->live_count == network->live_with_effects)
    return false;
  mark_roots(network);
  spread_need(network);
  if (!has_cause_to_stop(network))
    return false;
  bool stopped = false;
  for (int index = 0; index < network->process_count; index++)
    if (is_unneeded(network->processes[index])) {
      weft_stop(network->processes[index]);
      stopped = true;
    }
  return stopped;
}

void weft_sweep_around(struct weft_process *self) {
  pthread_mutex_lock(&self->scheduler->lock);
  for (struct weft_process *process = self; process->network; process = process->network->block)
    if (may_be_stopped(process))
      weft_sweep_network(process->network);
  pthread_mutex_unlock(&self->scheduler->lock);
}
