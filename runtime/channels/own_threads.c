/* Such a process is a fiber all the same, so that it is stopped and guarded as the others are. */
#include "runtime/channels/own_threads.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/spinning.h"
#include "runtime/channels/stalls.h"
#include "runtime/channels/turns.h"
#include "runtime/threads/wait.h"

#include <string.h>

/* In nanoseconds. */
enum { SHORT_SLEEP = 500000, BATCH_WAIT = 1000000, RECHECK_WAIT = 5000000 };

/* A woken thread often takes its waker's core, and would then move one item for each two switches.
 * So after a short sleep it awaits a batch, for a limited time. */
static void await_turn(struct weft_process *process) {
  const long long start = weft_nanoseconds();
  const bool awaits_batch = process->awaits_batch;
  if (!awaits_batch)
    weft_recheck_wait(process->scheduler, process->awaited);
  if (!process->may_run)
    weft_sleep_at_most(&process->may_run, false, awaits_batch ? BATCH_WAIT : RECHECK_WAIT);
  process->awaits_batch = false;
  while (!atomic_exchange(&process->may_run, false)) {
    weft_recheck_wait(process->scheduler, process->awaited);
    weft_sleep_while(&process->may_run, false);
  }
  process->awaits_batch = process->fiber.pointer && weft_nanoseconds() - start < SHORT_SLEEP;
}

/* A worker of the pool may have started it, and has other signals and cores than the program. */
static void *carry(void *argument) {
  struct weft_process *const process = argument;
  struct weft_scheduler *const scheduler = process->scheduler;
  pthread_sigmask(SIG_SETMASK, &scheduler->signal_mask, NULL);
  if (process->network->outer)
    sched_setaffinity(0, sizeof scheduler->cores, &scheduler->cores);
  struct weft_carrier carrier;
  weft_begin_carrying(&carrier);
  for (enum weft_pause pause = WEFT_WAITS; pause != WEFT_RETURNS;) {
    await_turn(process);
    pause = weft_give_turn(&carrier, process);
    weft_count_awake(-1);
    weft_let_go_of_run(scheduler);
  }
  weft_end_carrying(&carrier);
  return NULL;
}

void weft_run_on_own_thread(struct weft_process *process) {
  const bool is_new = !process->thread_started;
  process->thread_started = true;
  process->scheduler->busy++;
  weft_count_awake(1);
  process->may_run = true;
  if (!is_new) {
    weft_wake(&process->may_run);
    if (!weft_may_spin()) /* it has no core, and the kernel would let this thread use its slice */
      sched_yield();
    return;
  }
  const int error = pthread_create(&process->thread, NULL, carry, process);
  if (error)
    weft_die(process->place, "cannot start a thread for %s: %s", weft_process_label(process).text,
             strerror(error));
}
