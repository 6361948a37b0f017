/* How a node waits. It calls MCAPI only once the counters say that the call will succeed, since a
 * node inside a call could not be stopped, pass on its turn, or make room for a writer. */
#ifndef WEFT_MCAPI_WAITING_H
#define WEFT_MCAPI_WAITING_H

#include <sched.h>
#include <weft/mcapi/endpoints.h>
#include <weft/mcapi/watch.h>

enum { WEFT_YIELDS_BEFORE_SLEEP = 40 };

static _Noreturn void weft_leave_process(void) {
  longjmp(weft_this_process->way_out, 1);
}

/* After a change to a FIFO's counters, for its other end. */
static void weft_alert(const struct weft_fifo_end *end) {
  if (!end->is_awaited)
    return;
  pthread_mutex_lock(&end->process->network->lock);
  weft_rouse_if_free(end->process);
  pthread_mutex_unlock(&end->process->network->lock);
}

/* Copies up to `size` bytes of a queued packet, and its rest aside: a packet that was kept would
 * take a buffer from the writer. Returns how many it copied. */
static size_t weft_take_packet(struct weft_channel *channel, void *data, size_t size) {
  void *packet;
  size_t length;
  mcapi_status_t status;
  do
    mcapi_pktchan_recv(channel->receiver, &packet, &length, &status);
  while (status == MCAPI_TIMEOUT);
  weft_expect_success(status, "receive on", channel->plan->name);
  const size_t taken = weft_lesser_size(length, size);
  if (taken)
    memcpy(data, packet, taken);
  if (length > taken)
    memcpy(weft_extend_bytes(&channel->aside, length - taken), (char *)packet + taken,
           length - taken);
  mcapi_pktchan_release(packet, &status);
  weft_expect_success(status, "release a packet of", channel->plan->name);
  channel->reader.packets++;
  return taken;
}

/* Short packets may use up a FIFO's buffers before its capacity. A reader that has to wait
 * elsewhere then sets them aside; but not those that it is about to read. */
static void weft_free_buffers(struct weft_process *process, const struct weft_channel *awaited) {
  if (!process->is_asked_for_buffers)
    return;
  process->is_asked_for_buffers = false;
  for (struct weft_channel *input = process->inputs; input; input = input->reader.next) {
    if (!input->lacks_buffers || input == awaited)
      continue;
    for (size_t count = weft_packets_queued(input); count > 0; count--)
      weft_take_packet(input, NULL, 0);
    weft_alert(&input->writer);
  }
}

/* The reader may be the sleeper itself. */
static void weft_ask_for_buffers(struct weft_channel *channel) {
  channel->lacks_buffers = true;
  channel->reader.process->is_asked_for_buffers = true;
  weft_rouse(channel->reader.process);
}

/* May return early. */
static void weft_sleep(struct weft_process *process, const struct weft_wait *wait) {
  struct weft_network *network = process->network;
  struct weft_channel *channel = wait->channel;
  struct weft_fifo_end *end = wait->need == WEFT_NEEDS_PACKET ? &channel->reader : &channel->writer;
  pthread_mutex_lock(&network->lock);
  end->is_awaited = true;
  if (!weft_is_over(wait) && !process->is_stopped && !process->is_asked_for_buffers) {
    process->wait = *wait;
    process->is_asleep = true;
    network->awake_count--;
    if (wait->need == WEFT_NEEDS_BUFFER)
      weft_ask_for_buffers(channel);
    weft_grow_in_cycle(process);
    weft_look_for_deadlock(network);
    weft_pass_turn(network);
    weft_await_turn(process);
  }
  end->is_awaited = false;
  if (wait->need == WEFT_NEEDS_BUFFER)
    channel->lacks_buffers = false;
  pthread_mutex_unlock(&network->lock);
}

static void weft_await(struct weft_wait wait) {
  struct weft_process *process = weft_this_process;
  int yields = process->network->takes_turns ? 0 : WEFT_YIELDS_BEFORE_SLEEP;
  while (!weft_is_over(&wait)) {
    if (process->is_stopped)
      weft_leave_process();
    weft_free_buffers(process, wait.need == WEFT_NEEDS_PACKET ? wait.channel : NULL);
    if (yields > 0) {
      yields--;
      sched_yield();
    } else {
      weft_sleep(process, &wait);
    }
  }
}

/* For a process that gets nowhere, but does not wait. */
static void weft_let_others_go(struct weft_process *process) {
  weft_free_buffers(process, NULL);
  if (!process->network->takes_turns) {
    sched_yield();
    return;
  }
  pthread_mutex_lock(&process->network->lock);
  weft_pass_turn(process->network);
  weft_await_turn(process);
  pthread_mutex_unlock(&process->network->lock);
}

#endif
