/* While an outermost network runs, its own processes pass without a lock or a count: the
 * scheduler's `busy` tells when they have all parked. */
#include "runtime/channels/gate.h"

#include "runtime/channels/own_threads.h"
#include "runtime/channels/seats.h"

static void dispatch(struct weft_process *process) {
  if (process->has_thread)
    weft_run_on_own_thread(process);
  else
    weft_queue_fiber(process);
}

static void pass_gates(struct weft_process *process) {
  for (struct weft_network *network = process->network; network; network = network->outer)
    if (network->is_paused || (network->one_at_a_time && network->active_count > 0)) {
      weft_enqueue(&network->held, process);
      return;
    }
  for (struct weft_network *network = process->network; network && network->outer;
       network = network->outer)
    network->active_count++;
  dispatch(process);
}

void weft_admit(struct weft_process *process) {
  if (!process->network->outer && !process->network->is_paused) {
    dispatch(process);
    return;
  }
  pthread_mutex_t *const gate = &process->scheduler->gate;
  pthread_mutex_lock(gate);
  pass_gates(process);
  pthread_mutex_unlock(gate);
}

static bool notify(struct weft_process *process) {
  return atomic_exchange(&process->state, WEFT_NOTIFIED) == WEFT_PARKED;
}

void weft_unpark(struct weft_process *process) {
  if (notify(process))
    weft_admit(process);
}

void weft_wake_opposite(struct weft_end *end) {
  struct weft_process *const sleeper = atomic_exchange(&end->sleeper, NULL);
  if (!sleeper)
    return;
  const int saved_errno = weft_get_errno();
  weft_unpark(sleeper);
  weft_set_errno(saved_errno);
}

void weft_tell_opposite(struct weft_end *end) {
  const struct weft_process *const sleeper = end->sleeper;
  if (sleeper && (end->run == 0 || !sleeper->awaits_batch))
    weft_wake_opposite(end);
}

/* From the inside out, so that a block that is woken keeps the networks around it active. */
static void count_out(struct weft_network *network) {
  for (; network->outer; network = network->outer) {
    network->active_count--;
    while (network->active_count == 0 && network->held.first)
      pass_gates(weft_dequeue(&network->held));
    if (network->active_count == 0 && notify(network->block))
      pass_gates(network->block);
  }
}

static bool try_to_park(struct weft_process *process) {
  int awake = WEFT_AWAKE;
  return atomic_compare_exchange_strong(&process->state, &awake, WEFT_PARKED);
}

bool weft_park(struct weft_process *process) {
  struct weft_network *const network = process->network;
  if (!network->outer)
    return try_to_park(process);
  pthread_mutex_t *const gate = &network->scheduler->gate;
  pthread_mutex_lock(gate);
  const bool is_parked = try_to_park(process);
  if (is_parked)
    count_out(network);
  pthread_mutex_unlock(gate);
  return is_parked;
}

void weft_requeue(struct weft_process *process) {
  struct weft_network *const network = process->network;
  if (!network->outer) {
    dispatch(process);
    return;
  }
  pthread_mutex_t *const gate = &network->scheduler->gate;
  pthread_mutex_lock(gate);
  pass_gates(process);
  count_out(network);
  pthread_mutex_unlock(gate);
}

void weft_dismiss(struct weft_process *process) {
  if (!process->network->outer)
    return;
  pthread_mutex_t *const gate = &process->scheduler->gate;
  pthread_mutex_lock(gate);
  count_out(process->network);
  pthread_mutex_unlock(gate);
}

bool weft_open_gate(struct weft_network *network) {
  pthread_mutex_lock(&network->scheduler->gate);
  struct weft_queue held = network->held;
  const bool had_some = held.first;
  network->held.first = NULL;
  network->is_paused = false;
  while (held.first)
    pass_gates(weft_dequeue(&held));
  pthread_mutex_unlock(&network->scheduler->gate);
  return had_some;
}

bool weft_shut_gate(struct weft_network *network) {
  pthread_mutex_lock(&network->scheduler->gate);
  const bool is_quiet = network->active_count == 0;
  network->is_paused = is_quiet;
  pthread_mutex_unlock(&network->scheduler->gate);
  return is_quiet;
}
