#include "runtime/channels/waiting.h"

#include "runtime/channels/network.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/spinning.h"
#include "runtime/channels/stalls.h"
#include "runtime/channels/workers.h"
#include "runtime/threads/wait.h"

enum {
  RECHECKED_ENDS = 8,
  FIRST_POLL_GAP = 200, /* nanoseconds */
  LONGEST_POLL_GAP = 1600,
};

static void leave(struct weft_process *self, enum weft_pause pause) {
  self->pause = pause;
  weft_leave_fiber(&self->fiber, pause == WEFT_RETURNS);
}

/* ---- Processes ---- */

static bool is_worth_spinning(const struct weft_process *self) {
  return weft_has_seat_to_itself(self) && self->scheduler->busy > 1 && weft_may_spin();
}

/* A fiber soon leaves the spinning to its worker, which can steal meanwhile. */
static long long spin_time(const struct weft_process *self) {
  const long long allowance = weft_spin_allowance(self->vain_spins);
  if (!self->seat)
    return allowance;
  const bool is_at_home = self->seat == &self->scheduler->seats[self->home];
  return is_at_home && allowance > WEFT_BRIEF_SPIN ? WEFT_BRIEF_SPIN : 0;
}

/* Each look takes a cache line from the opposite end, so the looks are spaced, and that end gets to
 * move a batch. */
static bool spin_until_ready(struct weft_process *self, const struct weft_end *end) {
  if (!is_worth_spinning(self))
    return false;
  long long look = weft_nanoseconds();
  const long long deadline = look + spin_time(self);
  for (long long gap = FIRST_POLL_GAP; look < deadline && is_worth_spinning(self);) {
    look += gap;
    while (weft_spin(look))
      continue;
    if (weft_is_ready(end)) {
      self->vain_spins = 0;
      return true;
    }
    if (gap < LONGEST_POLL_GAP)
      gap *= 2;
  }
  self->vain_spins++;
  return false;
}

/* True if there is still reason to park. */
static bool ask_to_be_woken(struct weft_process *self, struct weft_end *end) {
  atomic_store_explicit(&self->state, WEFT_AWAKE, memory_order_relaxed);
  atomic_store_explicit(&self->waits, self->waits + 1, memory_order_relaxed);
  atomic_store_explicit(&self->awaited, end, memory_order_release);
  atomic_exchange(&weft_opposite(end)->sleeper, self);
  return !weft_is_ready(end) && !self->is_stopping;
}

/* Asking to be woken was a fence, so whoever this process has missed can be seen now. */
static void wake_overslept_peers(const struct weft_process *self) {
  struct weft_end *end = self->owned;
  for (int count = 0; end && count < RECHECKED_ENDS; count++, end = end->next_owned)
    weft_wake_if_overslept(weft_opposite(end));
}

/* ---- Blocks ---- */

static void run_outermost(struct weft_network *network) {
  do
    weft_run_until_stall(network);
  while (!weft_resolve_stall(network->scheduler));
}

static void run_inner(struct weft_network *network, bool must_wait) {
  struct weft_process *const self = network->block;
  if (!weft_open_gate(network) && must_wait)
    leave(self, WEFT_WAITS);
  for (self->state = WEFT_AWAKE; !weft_shut_gate(network); self->state = WEFT_AWAKE)
    leave(self, WEFT_WAITS);
}

/* Until all have parked or returned. */
static void run_processes(struct weft_network *network, bool must_wait) {
  weft_house_fibers(network);
  if (network->outer)
    run_inner(network, must_wait);
  else
    run_outermost(network);
}

void weft_await_processes(struct weft_network *network) {
  while (network->live_count > 0) {
    network->block->state = WEFT_AWAKE;
    run_processes(network, true);
  }
}

/* ---- Either ---- */

void weft_wait_at(struct weft_process *self, struct weft_end *end, size_t size,
                  struct weft_place place) {
  if (!self->building && spin_until_ready(self, end))
    return;
  self->awaited_size = size;
  self->awaited_at = place;
  const bool must_wait = ask_to_be_woken(self, end);
  if (self->building) {
    run_processes(self->building, must_wait);
  } else if (must_wait) {
    wake_overslept_peers(self);
    leave(self, WEFT_WAITS);
  }
  atomic_store_explicit(&self->awaited, NULL, memory_order_relaxed);
  struct weft_end *const opposite = weft_opposite(end);
  if (opposite->sleeper == self)
    atomic_store_explicit(&opposite->sleeper, NULL, memory_order_relaxed);
}

/* A thread holds nobody up, unless an inner network admits one process at a time. */
void weft_yield(struct weft_process *self) {
  if (self->network && (!self->has_thread || self->network->outer))
    leave(self, WEFT_YIELDS);
}

void weft_let_others_run(struct weft_process *self) {
  if (self->building)
    run_processes(self->building, false);
  if (self->has_thread || !weft_may_spin())
    sched_yield();
  weft_yield(self);
}

void weft_end_process(struct weft_process *self) {
  if (self->building)
    weft_finish_network(self->building);
  leave(self, WEFT_RETURNS);
  __builtin_unreachable();
}
