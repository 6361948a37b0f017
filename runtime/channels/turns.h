/* Runs a process until it leaves its stack, on a worker or on the process's own thread. */
#ifndef WEFT_RUNTIME_CHANNELS_TURNS_H
#define WEFT_RUNTIME_CHANNELS_TURNS_H

#include "runtime/channels/model.h"
#include "runtime/channels/overflow.h"

/* A thread, while it runs processes. */
struct weft_carrier {
  struct weft_process *beneath;
  struct weft_floating_point own_floating_point;
  uint64_t modes;                   /* that are set now */
  const struct weft_end *last_wait; /* of a process that it parked, if that end outlasts the run */
  bool awaits_rank;                 /* that wait is for another rank */
  struct weft_fault_catcher catcher;
};

void weft_begin_carrying(struct weft_carrier *carrier);
void weft_end_carrying(struct weft_carrier *carrier);

/* Afterwards the process is parked, queued again or gone, and no longer the caller's. */
enum weft_pause weft_give_turn(struct weft_carrier *carrier, struct weft_process *process);

/* Closes its ends. The caller holds the scheduler's lock. */
void weft_count_returned(struct weft_process *process);

#endif
