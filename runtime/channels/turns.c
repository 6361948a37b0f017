#include "runtime/channels/turns.h"

#include "runtime/channels/courier.h"
#include "runtime/channels/ends.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/gate.h"
#include "runtime/channels/members.h"
#include "runtime/channels/names.h"
#include "runtime/channels/stopping.h"
#include "runtime/channels/waiting.h"
#include "runtime/profile/recorder.h"

_Thread_local struct weft_process *weft_current;

void weft_begin_carrying(struct weft_carrier *carrier) {
  *carrier = (struct weft_carrier){.beneath = weft_current,
                                   .own_floating_point = weft_get_floating_point()};
  carrier->modes = carrier->own_floating_point.modes;
  weft_begin_catching(&carrier->catcher);
}

void weft_end_carrying(struct weft_carrier *carrier) {
  weft_end_catching(&carrier->catcher);
  weft_set_floating_point(carrier->own_floating_point);
}

static void run_process(void *argument) {
  struct weft_process *const self = argument;
  weft_set_errno(0);
  if (self->recorder)
    weft_record_start(self);
  if (!self->is_stopping)
    self->kind->weft_run(self->arguments);
  if (self->recorder)
    weft_record_end(self);
  weft_end_process(self);
}

static void start(struct weft_process *process) {
  if (!weft_give_stack(process))
    weft_die(process->place,
             "cannot map a stack for %s; see `ulimit -s`, `ulimit -v` and vm.max_map_count",
             weft_process_label(process).text);
  weft_prepare_fiber(&process->fiber, run_process, process);
}

/* Only a process that asks for a thread cares for more than the modes, or changes them. */
static void enter(struct weft_carrier *carrier, struct weft_process *process) {
  const bool is_particular = process->traits & WEFT_OWN_THREAD;
  if (is_particular || process->floating_point.modes != carrier->modes)
    weft_set_floating_point(process->floating_point);
  weft_current = process;
  weft_enter_fiber(&process->fiber);
  weft_current = carrier->beneath;
  if (is_particular)
    process->floating_point = weft_get_floating_point();
  carrier->modes = process->floating_point.modes;
}

void weft_count_returned(struct weft_process *process) {
  struct weft_network *const network = process->network;
  process->has_returned = true;
  network->live_count--;
  weft_close_ends_of(process);
  if (!(process->traits & WEFT_NO_EFFECTS) && --network->live_with_effects == 0)
    weft_sweep_network(network);
  weft_tell_courier(network, WEFT_HAS_RETURNED, process, NULL);
}

static void retire(struct weft_process *process) {
  struct weft_scheduler *const scheduler = process->scheduler;
  weft_discard_fiber(&process->fiber);
  pthread_mutex_lock(&scheduler->lock);
  scheduler->fiber_count -= !process->has_thread;
  weft_count_returned(process);
  pthread_mutex_unlock(&scheduler->lock);
  weft_dismiss(process);
}

static bool park(struct weft_carrier *carrier, struct weft_process *process) {
  const struct weft_end *const end = process->awaited;
  carrier->awaits_rank = end && end->channel->link;
  carrier->last_wait = process->network->outer || process->building ? NULL : end;
  return weft_park(process);
}

enum weft_pause weft_give_turn(struct weft_carrier *carrier, struct weft_process *process) {
  struct weft_courier *const courier = process->scheduler->courier;
  if (!process->fiber.pointer)
    start(process);
  enum weft_pause pause;
  do {
    enter(carrier, process);
    pause = process->pause;
  } while (pause == WEFT_WAITS && !park(carrier, process));
  if (pause == WEFT_YIELDS)
    weft_requeue(process);
  else if (pause == WEFT_RETURNS)
    retire(process);
  if (courier)
    courier->exchange(courier, pause == WEFT_WAITS ? carrier->awaits_rank : pause == WEFT_RETURNS);
  return pause;
}
