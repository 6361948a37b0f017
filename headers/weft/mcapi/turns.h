/* Which processes sleep, and under WEFT_OFF whose turn it is. The caller holds the network's lock.
 *
 * Whoever changes what a sleeper waits for rouses it before going to sleep itself. So once all are
 * asleep, none will wake. */
#ifndef WEFT_MCAPI_TURNS_H
#define WEFT_MCAPI_TURNS_H

#include <weft/mcapi/model.h>

static bool weft_is_over(const struct weft_wait *wait) {
  const struct weft_channel *channel = wait->channel;
  if (wait->need == WEFT_NEEDS_PACKET)
    return weft_packets_queued(channel) > 0 || channel->writer.process->has_returned;
  if (wait->need == WEFT_NEEDS_BUFFER)
    return weft_packets_queued(channel) < channel->buffer_count ||
           weft_is_gone(channel->reader.process);
  return wait->last_byte - channel->reader.bytes <= channel->capacity ||
         weft_is_gone(channel->reader.process);
}

static void weft_rouse(struct weft_process *process) {
  if (!process->is_asleep)
    return;
  process->is_asleep = false;
  process->network->awake_count++;
  if (!process->network->takes_turns)
    pthread_cond_signal(&process->may_run);
}

static void weft_rouse_if_free(struct weft_process *process) {
  if (process->is_asleep && (process->is_stopped || weft_is_over(&process->wait)))
    weft_rouse(process);
}

/* The turn goes round in the order of the block's calls. */
static void weft_pass_turn(struct weft_network *network) {
  if (!network->takes_turns || network->awake_count == 0)
    return;
  do
    network->turn = (network->turn + 1) % network->process_count;
  while (network->processes[network->turn].is_asleep ||
         network->processes[network->turn].has_returned);
  pthread_cond_signal(&network->processes[network->turn].may_run);
}

static void weft_await_turn(struct weft_process *process) {
  struct weft_network *network = process->network;
  while (process->is_asleep ||
         (network->takes_turns && process != &network->processes[network->turn]))
    pthread_cond_wait(&process->may_run, &network->lock);
}

#endif
