#include "runtime/channels/stalls.h"

#include "runtime/channels/courier.h"
#include "runtime/channels/deadlock.h"
#include "runtime/channels/ends.h"
#include "runtime/channels/ports.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/stopping.h"
#include "runtime/channels/survey.h"

/* In nanoseconds. A watch takes up to 200 for each process, when the caches are cold. */
enum { WATCH_INTERVAL = 500000, WATCH_INTERVAL_EACH = 60000 };

static bool wake_ready(struct weft_process *waiting) {
  bool woke = false;
  for (struct weft_process *process = waiting; process; process = process->survey.next)
    if (process->network && weft_is_ready(process->survey.end)) {
      weft_unpark(process);
      woke = true;
    }
  return woke;
}

void weft_recheck_wait(struct weft_scheduler *scheduler, const struct weft_end *end) {
  if (end && weft_has_overslept(end) && weft_hold_run(scheduler)) {
    weft_wake_opposite(weft_opposite(end));
    weft_let_go_of_run(scheduler);
  }
}

/* ---- Growth ---- */

static size_t capacity_at(const struct weft_process *process) {
  return process->survey.end->channel->capacity;
}

static bool growth_would_free(const struct weft_process *process) {
  const struct weft_end *const end = process->survey.end;
  return weft_is_write_end(end) && end->channel->grows &&
         capacity_at(process) < WEFT_CAPACITY_LIMIT;
}

static bool grow_along(struct weft_process *first) {
  struct weft_process *smallest = NULL;
  for (struct weft_process *process = first; process && !process->survey.is_done_with;
       process = process->survey.blocker) {
    process->survey.is_done_with = true;
    if (growth_would_free(process) && (!smallest || capacity_at(process) < capacity_at(smallest)))
      smallest = process;
  }
  if (!smallest)
    return false;
  weft_raise_capacity(smallest->survey.end->channel, capacity_at(smallest) + 1);
  weft_unpark(smallest);
  return true;
}

/* A writer that merely waits for a cycle gains nothing by more room, and might take all there is.
 */
static bool grow_in_cycles(struct weft_process *waiting) {
  weft_drop_bystanders(waiting);
  bool grew = false;
  for (struct weft_process *process = waiting; process; process = process->survey.next)
    grew |= grow_along(process);
  return grew;
}

static bool may_be_awaited_at(struct weft_process *process, struct weft_end *end) {
  return end->sleeper && weft_holder_of(end) != process;
}

/* Where it is not known whom a process waits for, each that it might be counts as waited for. */
static void count_possible_waits(struct weft_process *waiting) {
  bool is_unsure = false;
  for (const struct weft_process *process = waiting; process; process = process->survey.next)
    is_unsure |= !process->survey.blocker || process->survey.blocker->building;
  for (struct weft_process *process = waiting; process; process = process->survey.next)
    if (process->building ||
        (is_unsure && (weft_any_usable(process, WEFT_READING, may_be_awaited_at) ||
                       weft_any_usable(process, WEFT_WRITING, may_be_awaited_at))))
      process->survey.waiters++;
}

static bool grow_in_stall(struct weft_process *waiting) {
  weft_link_waiting(waiting);
  count_possible_waits(waiting);
  return grow_in_cycles(waiting);
}

/* ---- Stalls ---- */

static bool sweep_all(struct weft_scheduler *scheduler) {
  bool stopped = false;
  for (struct weft_network *network = scheduler->networks; network; network = network->next)
    stopped |= weft_sweep_network(network);
  return stopped;
}

/* Guesses that an end that is waited for was meant for a candidate that has returned. */
static bool may_be_forsaken(const struct weft_end *end) {
  const struct weft_candidates *const candidates = weft_candidates_of(end);
  return candidates->live < candidates->total;
}

static bool close_awaited_ends(const struct weft_process *waiting,
                               bool (*is_given_up)(const struct weft_end *)) {
  bool closed = false;
  for (const struct weft_process *process = waiting; process; process = process->survey.next) {
    struct weft_end *const end = weft_opposite(process->survey.end);
    if (end->owner || end->closed || !is_given_up(end))
      continue;
    end->broken_wait = weft_describe_wait(process);
    weft_tell_courier(end->channel->network, WEFT_FORSAKES, NULL, end);
    weft_close_end(end);
    closed = true;
  }
  return closed;
}

static bool block_can_go_on(const struct weft_process *block) {
  const struct weft_end *const end = block->awaited;
  if (end)
    return end->user != block || weft_is_ready(end);
  return !block->building->is_complete || block->building->live_count == 0;
}

/* Guessing comes last, since only that can be wrong. */
static void break_standstill(struct weft_scheduler *scheduler, struct weft_process *waiting) {
  if (!sweep_all(scheduler) && !close_awaited_ends(waiting, weft_is_abandoned) &&
      !grow_in_stall(waiting) && !close_awaited_ends(waiting, may_be_forsaken))
    weft_report_deadlock(scheduler);
}

bool weft_resolve_stall(struct weft_scheduler *scheduler) {
  pthread_mutex_lock(&scheduler->lock);
  struct weft_process *const waiting = weft_list_waiting(scheduler, true);
  const bool woke = wake_ready(waiting);
  const bool goes_on = !woke && block_can_go_on(&scheduler->block);
  if (!woke && !goes_on)
    break_standstill(scheduler, waiting);
  pthread_mutex_unlock(&scheduler->lock);
  return goes_on;
}

bool weft_wake_overslept(struct weft_scheduler *scheduler) {
  return wake_ready(weft_list_waiting(scheduler, true));
}

void weft_break_standstill(struct weft_scheduler *scheduler) {
  break_standstill(scheduler, weft_list_waiting(scheduler, true));
}

bool weft_watch_network(struct weft_scheduler *scheduler, long long now) {
  if (now < scheduler->next_watch || pthread_mutex_trylock(&scheduler->lock) != 0)
    return false;
  scheduler->next_watch =
      now + WATCH_INTERVAL + (long long)WATCH_INTERVAL_EACH * scheduler->process_count;
  struct weft_process *const waiting = weft_list_waiting(scheduler, false);
  const bool woke = wake_ready(waiting);
  weft_link_waiting(waiting);
  const bool grew = grow_in_cycles(waiting);
  pthread_mutex_unlock(&scheduler->lock);
  return woke || grew;
}
