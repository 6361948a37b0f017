/* A seat is a worker's place in a scheduler, with its queue of fibers. The pool may have no worker
 * to spare for it, so the others must be able to empty any queue. */
#ifndef WEFT_RUNTIME_CHANNELS_SEATS_H
#define WEFT_RUNTIME_CHANNELS_SEATS_H

#include "runtime/channels/model.h"

/* A napping worker is woken only for its own queue, and a deep sleeper also to steal. */
enum weft_sleep { WEFT_NOT_ASLEEP, WEFT_NAPPING, WEFT_DEEP_ASLEEP };

struct weft_seat {
  alignas(WEFT_LINE_PAIR) atomic_bool is_locked;
  atomic_bool is_busy; /* it counts in the scheduler's `busy` */
  atomic_bool is_taken;
  atomic_int length;
  atomic_uint turns; /* fibers that its worker has taken from the queue */
  atomic_uint sleep;
  struct weft_queue queue;
  struct weft_scheduler *scheduler;
};

/* No other fiber waits for the caller's worker. */
static inline bool weft_has_seat_to_itself(const struct weft_process *self) {
  return !self->seat || self->seat->length == 0;
}

/* Adds to `busy`, unless the run is over. The last to let go ends the run. */
bool weft_hold_run(struct weft_scheduler *scheduler);
void weft_let_go_of_run(struct weft_scheduler *scheduler);

void weft_take_seat(struct weft_seat *seat, bool is_taken);

/* The caller holds the run. */
void weft_queue_fiber(struct weft_process *process);

/* NULL if the queue is empty; the seat is then no longer busy. */
struct weft_process *weft_next_fiber(struct weft_seat *seat);

/* May be NULL. Either way, weft_next_fiber() must follow. */
struct weft_process *weft_steal_fiber(struct weft_seat *thief, struct weft_seat *victim);

/* Sleeps until the seat is busy or the run is over, or less. True if another thread woke it. */
bool weft_sleep_in_seat(struct weft_seat *seat, enum weft_sleep depth, long long nanoseconds);

#endif
