#include "runtime/channels/seats.h"

#include "runtime/channels/spinning.h"
#include "runtime/threads/wait.h"

enum { SPINS_BEFORE_YIELDING = 20 };

/* It is held for a few instructions, unless its holder loses its core. */
static void lock(struct weft_seat *seat) {
  for (int spins = 0; atomic_exchange_explicit(&seat->is_locked, true, memory_order_acquire);)
    while (atomic_load_explicit(&seat->is_locked, memory_order_relaxed))
      if (spins++ < SPINS_BEFORE_YIELDING)
        weft_spin(0);
      else
        sched_yield();
}

static void unlock(struct weft_seat *seat) {
  atomic_store_explicit(&seat->is_locked, false, memory_order_release);
}

/* ---- Sleep ---- */

static bool end_sleep(struct weft_seat *seat) {
  const enum weft_sleep depth = atomic_exchange(&seat->sleep, WEFT_NOT_ASLEEP);
  if (depth == WEFT_DEEP_ASLEEP)
    seat->scheduler->deep_sleepers--;
  if (depth != WEFT_NOT_ASLEEP)
    weft_count_awake(1);
  return depth != WEFT_NOT_ASLEEP;
}

static void rouse(struct weft_seat *seat) {
  if (seat->sleep != WEFT_NOT_ASLEEP && end_sleep(seat))
    weft_wake(&seat->sleep);
}

static void rouse_thief(struct weft_scheduler *scheduler) {
  for (int index = 0; scheduler->deep_sleepers > 0 && index < scheduler->hired_workers; index++)
    if (scheduler->seats[index].sleep == WEFT_DEEP_ASLEEP) {
      rouse(&scheduler->seats[index]);
      return;
    }
}

bool weft_sleep_in_seat(struct weft_seat *seat, enum weft_sleep depth, long long nanoseconds) {
  weft_count_awake(-1);
  if (depth == WEFT_DEEP_ASLEEP)
    seat->scheduler->deep_sleepers++;
  seat->sleep = depth;
  if (!seat->is_busy && seat->scheduler->busy > 0)
    weft_sleep_at_most(&seat->sleep, depth, nanoseconds);
  return !end_sleep(seat);
}

bool weft_hold_run(struct weft_scheduler *scheduler) {
  int busy = scheduler->busy;
  while (busy > 0 && !atomic_compare_exchange_weak(&scheduler->busy, &busy, busy + 1))
    continue;
  return busy > 0;
}

void weft_let_go_of_run(struct weft_scheduler *scheduler) {
  if (--scheduler->busy == 0)
    for (int index = 0; index < scheduler->hired_workers; index++)
      rouse(&scheduler->seats[index]);
}

/* ---- Queues ---- */

void weft_take_seat(struct weft_seat *seat, bool is_taken) {
  lock(seat);
  seat->is_taken = is_taken;
  unlock(seat);
  weft_count_awake(is_taken ? 1 : -1);
}

static void change_length(struct weft_seat *seat, int change) {
  atomic_store_explicit(&seat->length, seat->length + change, memory_order_relaxed);
}

/* True if it was not. The caller holds the run, and the seat's lock. */
static bool make_busy(struct weft_seat *seat) {
  if (seat->is_busy)
    return false;
  seat->scheduler->busy++;
  seat->is_busy = true;
  return true;
}

static struct weft_seat *seat_for(const struct weft_process *process) {
  const struct weft_scheduler *const scheduler = process->scheduler;
  struct weft_seat *const home = &scheduler->seats[process->home];
  for (int index = 0; !home->is_taken && index < scheduler->hired_workers; index++)
    if (scheduler->seats[index].is_taken)
      return &scheduler->seats[index];
  return home;
}

void weft_queue_fiber(struct weft_process *process) {
  struct weft_seat *const seat = seat_for(process);
  lock(seat);
  weft_enqueue(&seat->queue, process);
  change_length(seat, 1);
  const bool is_next = make_busy(seat) && seat->is_taken;
  unlock(seat);
  if (is_next)
    rouse(seat);
  else
    rouse_thief(seat->scheduler);
}

static struct weft_process *take_first(struct weft_seat *seat) {
  struct weft_process *const process = weft_dequeue(&seat->queue);
  if (process)
    change_length(seat, -1);
  return process;
}

static void unlock_and_rest(struct weft_seat *seat, bool has_no_work) {
  const bool was_busy = has_no_work && atomic_exchange(&seat->is_busy, false);
  unlock(seat);
  if (was_busy)
    weft_let_go_of_run(seat->scheduler);
}

struct weft_process *weft_next_fiber(struct weft_seat *seat) {
  lock(seat);
  struct weft_process *const process = take_first(seat);
  atomic_store_explicit(&seat->turns, seat->turns + (process != NULL), memory_order_relaxed);
  unlock_and_rest(seat, !process);
  return process;
}

struct weft_process *weft_steal_fiber(struct weft_seat *thief, struct weft_seat *victim) {
  if (!weft_hold_run(thief->scheduler))
    return NULL;
  lock(thief);
  make_busy(thief);
  unlock(thief);
  weft_let_go_of_run(thief->scheduler);
  lock(victim);
  struct weft_process *const process = take_first(victim);
  unlock_and_rest(victim, !victim->is_taken && victim->length == 0);
  return process;
}
