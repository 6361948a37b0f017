/* A fiber is always woken onto its home's queue, so that neighbours in a chain share a cache. An
 * idle worker steals only what would otherwise wait, and a stolen fiber keeps its home. */
#include "runtime/channels/workers.h"

#include "runtime/channels/gate.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/spinning.h"
#include "runtime/channels/stalls.h"
#include "runtime/channels/turns.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/wait.h"

enum { TURNS_BETWEEN_CHORES = 64 };

/* In nanoseconds. */
enum {
  NOMINAL_TURN = 1000,
  NAP = 250000,
  FIRST_SLEEP = 4000000,
  LONGEST_SLEEP = 100000000, /* for each worker that there is */
};

struct worker {
  struct weft_scheduler *scheduler;
  struct weft_seat *seat;
  struct weft_carrier carrier;
  struct weft_seat *suspect; /* had a queue at the last look, */
  unsigned suspects_turns;   /* and had taken this many turns */
  unsigned vain_spins;
};

/* Index 0 goes on in the caller's seat, and the others take new ones. */
struct hiring {
  struct weft_seat *own_seat, *new_seats;
};

static void serve(void *context, size_t index);

/* ---- Stealing ---- */

static struct weft_seat *next_with_queue(const struct worker *worker) {
  struct weft_seat *const seats = worker->scheduler->seats;
  const int count = worker->scheduler->wanted_workers;
  const int last = (int)((worker->suspect ? worker->suspect : worker->seat) - seats);
  for (int step = 1; step <= count; step++) {
    struct weft_seat *const seat = &seats[(last + step) % count];
    if (seat != worker->seat && seat->length > 0)
      return seat;
  }
  return NULL;
}

/* Steals from a seat that is vacant, or whose worker has been in one fiber since the last look. A
 * queue of `backlog` fibers is reason enough too, unless that is 0. */
static struct weft_process *look_around(struct worker *worker, int backlog) {
  struct weft_seat *victim = worker->suspect;
  if (!victim || victim->length == 0 || victim->turns != worker->suspects_turns) {
    victim = worker->suspect = next_with_queue(worker);
    if (!victim)
      return NULL;
    worker->suspects_turns = victim->turns;
    if (victim->is_taken && (backlog == 0 || victim->length < backlog))
      return NULL;
  }
  return weft_steal_fiber(worker->seat, victim);
}

/* ---- Idling ---- */

static bool has_news(const struct worker *worker) {
  return worker->seat->is_busy || worker->scheduler->busy == 0;
}

/* NULL if there is news, or if it is time to sleep. */
static struct weft_process *spin_for_work(struct worker *worker) {
  const long long end = weft_nanoseconds() + weft_spin_allowance(worker->vain_spins);
  struct weft_process *process = look_around(worker, 0);
  for (bool is_last = false; !process && !is_last && !has_news(worker);) {
    const long long next_look = weft_nanoseconds() + WEFT_BRIEF_SPIN;
    while (!has_news(worker) && weft_may_spin() && weft_spin(next_look))
      continue;
    weft_recheck_wait(worker->scheduler, worker->carrier.last_wait);
    is_last = next_look >= end || !weft_may_spin();
    if (!has_news(worker))
      process = look_around(worker, 2);
  }
  worker->vain_spins = process || has_news(worker) ? 0 : worker->vain_spins + 1;
  return process;
}

static bool watch(struct weft_scheduler *scheduler) {
  if (!weft_hold_run(scheduler))
    return false;
  const bool woke = weft_watch_network(scheduler, weft_nanoseconds());
  weft_let_go_of_run(scheduler);
  return woke;
}

/* Sleeps until it is worth looking for work again. True if another thread thought so. */
static bool sleep_deeply(struct worker *worker, long long nanoseconds) {
  const long long longest = (long long)LONGEST_SLEEP * worker->scheduler->hired_workers;
  while (!weft_sleep_in_seat(worker->seat, WEFT_DEEP_ASLEEP, nanoseconds)) {
    weft_recheck_wait(worker->scheduler, worker->carrier.last_wait);
    if (watch(worker->scheduler))
      nanoseconds = NAP;
    else if (2 * nanoseconds < longest)
      nanoseconds *= 2;
    if (has_news(worker) || next_with_queue(worker))
      return false;
  }
  return true;
}

/* NULL when the run is over. A worker that was woken to steal, and found nothing, naps: or it would
 * cost a system call each time that two fibers on another worker take turns. */
static struct weft_process *await_fiber(struct worker *worker) {
  for (bool was_woken = false;;) {
    struct weft_process *process = weft_next_fiber(worker->seat);
    if (!process)
      process = spin_for_work(worker);
    if (process || worker->scheduler->busy == 0)
      return process;
    if (has_news(worker))
      continue;
    if (was_woken || worker->suspect) {
      weft_sleep_in_seat(worker->seat, WEFT_NAPPING, NAP);
      was_woken = false;
    } else {
      was_woken = sleep_deeply(worker, FIRST_SLEEP);
    }
  }
}

/* ---- Working ---- */

static void run(struct worker *worker, struct weft_process *process) {
  process->seat = worker->seat;
  weft_give_turn(&worker->carrier, process);
}

/* What idle workers do, in case none is ever idle. By turns, nothing may depend on the clock. */
static void do_chores(struct worker *worker) {
  struct weft_scheduler *const scheduler = worker->scheduler;
  if (scheduler->by_turns)
    scheduler->nominal_time += (long long)TURNS_BETWEEN_CHORES * NOMINAL_TURN;
  weft_watch_network(scheduler, scheduler->by_turns ? scheduler->nominal_time : weft_nanoseconds());
  struct weft_process *const process = look_around(worker, 0);
  if (process)
    run(worker, process);
}

/* An inner network may want more workers than the run began with. True if the run is then over. */
static bool hire_more(struct worker *worker) {
  struct weft_scheduler *const scheduler = worker->scheduler;
  int hired = scheduler->hired_workers;
  const int wanted = scheduler->wanted_workers;
  if (hired >= wanted || !atomic_compare_exchange_strong(&scheduler->hired_workers, &hired, wanted))
    return false;
  weft_take_seat(worker->seat, false);
  weft_parallel((size_t)(wanted - hired) + 1, serve,
                &(struct hiring){worker->seat, &scheduler->seats[hired]});
  weft_take_seat(worker->seat, true);
  return true;
}

static void serve(void *context, size_t index) {
  const struct hiring *const hiring = context;
  struct weft_seat *const seat = index == 0 ? hiring->own_seat : &hiring->new_seats[index - 1];
  if (seat->scheduler->busy == 0)
    return;
  struct worker worker = {.scheduler = seat->scheduler, .seat = seat};
  weft_begin_carrying(&worker.carrier);
  weft_take_seat(seat, true);
  struct weft_process *process;
  for (unsigned turn = 1; !hire_more(&worker) && (process = await_fiber(&worker)); turn++) {
    run(&worker, process);
    if (turn % TURNS_BETWEEN_CHORES == 0)
      do_chores(&worker);
  }
  weft_take_seat(seat, false);
  weft_end_carrying(&worker.carrier);
}

void weft_run_until_stall(struct weft_network *network) {
  struct weft_scheduler *const scheduler = network->scheduler;
  const int count = scheduler->hired_workers = scheduler->wanted_workers;
  scheduler->busy = 1;
  weft_open_gate(network);
  weft_let_go_of_run(scheduler);
  if (scheduler->busy > 0)
    weft_parallel((size_t)count, serve, &(struct hiring){scheduler->seats, scheduler->seats + 1});
  weft_shut_gate(network);
}

/* ---- Homes ---- */

static void want_workers(struct weft_scheduler *scheduler, int count) {
  if (count > scheduler->wanted_workers)
    scheduler->wanted_workers = count < scheduler->seat_count ? count : scheduler->seat_count;
}

static bool needs_home(const struct weft_process *process) {
  return !process->has_thread && !process->is_elsewhere;
}

void weft_house_fibers(struct weft_network *network) {
  struct weft_scheduler *const scheduler = network->scheduler;
  pthread_mutex_lock(&scheduler->lock);
  want_workers(scheduler, scheduler->fiber_count);
  const long workers = scheduler->wanted_workers;
  long count = 0, rank = 0;
  for (int index = network->housed_count; index < network->process_count; index++)
    count += needs_home(network->processes[index]);
  while (network->housed_count < network->process_count) {
    struct weft_process *const process = network->processes[network->housed_count++];
    if (!needs_home(process) || count == 0)
      continue;
    const int core = process->placement.weft_core;
    const long share = rank++ * workers / count;
    process->home =
        core >= 0 ? core % scheduler->seat_count : (int)((network->block->home + share) % workers);
    want_workers(scheduler, process->home + 1);
  }
  pthread_mutex_unlock(&scheduler->lock);
}
