/* Iteration i is run by replica i mod n of each stage, so every process
 * knows which channel has its next token. It returns after the iteration that ends the loop, or
 * when a channel that it waits on is closed. */
#include "runtime/pipelines/stages.h"

#include "runtime/channels/sanitizers.h"
#include "runtime/threads/floating_point.h"

#include <errno.h>

static _Thread_local struct worker *this_worker;

static bool is_last(const struct worker *worker) {
  return worker->stage + 1 == worker->execution->slots.pipeline->weft_stage_count;
}

/* ---- Tokens ---- */

/* In a libweft that is not instrumented, ThreadSanitizer would see a channel's copies but not the
 * order that it keeps. */
static bool take(const struct worker *worker, weft_channel *channel) {
  char token;
  if (weft_tsan_acquire)
    weft_tsan_begin_ignoring(__FILE__, __LINE__);
  const bool has_come =
      weft_read_at(channel, &token, 1, worker->execution->file, stage_of(worker)->weft_line);
  if (weft_tsan_acquire) {
    weft_tsan_end_ignoring(__FILE__, __LINE__);
    weft_tsan_acquire(channel);
  }
  return has_come;
}

static void give(const struct worker *worker, weft_channel *channel) {
  if (weft_tsan_release) {
    weft_tsan_release(channel);
    weft_tsan_begin_ignoring(__FILE__, __LINE__);
  }
  weft_write_at(channel, "", 1, worker->execution->file, stage_of(worker)->weft_line);
  if (weft_tsan_release)
    weft_tsan_end_ignoring(__FILE__, __LINE__);
}

/* The peer is the replica that runs this iteration. */
static bool receive(const struct worker *worker, enum weft_link_kind kind, long iteration) {
  const struct fan *const fan = &worker->inputs[kind];
  return !fan->count || iteration < 0 || take(worker, fan->channels[iteration % fan->count]);
}

static void send(const struct worker *worker, enum weft_link_kind kind, long iteration) {
  const struct fan *const fan = &worker->outputs[kind];
  if (fan->count)
    give(worker, fan->channels[iteration % fan->count]);
}

/* One comes for each iteration, though few are waited for. */
static void take_clearances(struct worker *worker, long last) {
  for (; worker->clearance && worker->next_clearance <= last;
       worker->next_clearance += stage_of(worker)->weft_replicas)
    if (worker->next_clearance)
      take(worker, worker->clearance);
}

void weft_await_earlier(void) {
  take_clearances(this_worker, this_worker->iteration);
  const bool is_alone = this_worker->clearance || is_last(this_worker) ||
                        this_worker->execution->slots.pipeline->weft_is_serial;
  if (errno == WEFT_NO_ERROR_YET && is_alone)
    errno = this_worker->execution->error;
}

void weft_grant_credit(void) {
  if (!this_worker->has_granted)
    send(this_worker, WEFT_GRANTS_CREDIT, this_worker->iteration + 1);
  this_worker->has_granted = true;
}

void *weft_version_of(int weft_object) {
  return this_worker->slot->iteration.weft_at[weft_object];
}

long weft_size_of_object(int weft_object) {
  return this_worker->execution->slots.objects[weft_object].weft_size;
}

/* ---- One iteration in one stage ---- */

static bool ends_loop(const struct weft_slot *slot) {
  return slot->iteration.weft_ending % 2;
}

static void run_stage(struct worker *worker) {
  const struct weft_slots *const slots = &worker->execution->slots;
  struct weft_slot *const slot = worker->slot = weft_slot_of(slots, worker->iteration);
  if (!worker->stage)
    *slot = (struct weft_slot){{slot->iteration.weft_at, .weft_is_first = !worker->iteration},
                               .error = WEFT_NO_ERROR_YET};
  weft_carry_state(slots, worker->iteration, worker->stage);
  if (slot->iteration.weft_ending == WEFT_GOES_ON || stage_of(worker)->weft_has_prologue) {
    slot->iteration.weft_resumes = worker->resumes;
    errno = slot->error;
    stage_of(worker)->weft_run(&slot->iteration);
    slot->error = errno;
    slot->floating_point_flags |= weft_get_floating_point().flags;
  }
  weft_note_lines(slots, worker->iteration, worker->stage);
}

/* The last stage keeps each slot until the next is done, whose state may still come from it. */
static void finish_iteration(struct worker *worker) {
  struct execution *const execution = worker->execution;
  const struct weft_slot *const slot = worker->slot;
  const long next = worker->iteration + 1;
  if (worker->iteration)
    weft_write_back(&execution->slots, weft_slot_of(&execution->slots, worker->iteration - 1),
                    slot);
  execution->error = slot->error == WEFT_NO_ERROR_YET ? execution->error : slot->error;
  execution->floating_point_flags |= slot->floating_point_flags;
  if (ends_loop(slot))
    return;
  send(worker, WEFT_FREES_SLOT, 0);
  for (const struct worker *other = execution->workers; other < worker; other++)
    if (other->clearance && next % stage_of(other)->weft_replicas == other->replica)
      give(worker, other->clearance);
  atomic_store_explicit(&execution->finished, next, memory_order_release);
}

static bool await_iteration(struct worker *worker) {
  const struct execution *const execution = worker->execution;
  if (!receive(worker, WEFT_FREES_SLOT, 0) ||
      !receive(worker, WEFT_PASSES_SLOT, worker->iteration) ||
      !receive(worker, WEFT_GRANTS_CREDIT, worker->iteration - 1))
    return false;
  if (worker->clearance)
    take_clearances(worker, atomic_load_explicit(&execution->finished, memory_order_acquire));
  return true;
}

/* False if it is the one that ends the loop. */
static bool pass_iteration(struct worker *worker) {
  this_worker = worker;
  worker->has_granted = false;
  run_stage(worker);
  const bool is_over = ends_loop(worker->slot);
  worker->resumes = worker->slot->iteration.weft_ending == WEFT_GOES_ON;
  if (!is_over)
    weft_grant_credit();
  send(worker, WEFT_PASSES_SLOT, worker->iteration);
  if (is_last(worker))
    finish_iteration(worker);
  return !is_over;
}

void weft_run_replica(void *argument) {
  struct worker *const worker = *(struct worker **)argument;
  uselocale(worker->execution->locale);
  const int slot_count = worker->execution->slots.pipeline->weft_slot_count;
  for (int count = 1; is_last(worker) && count < slot_count; count++)
    send(worker, WEFT_FREES_SLOT, 0);
  worker->iteration = worker->replica;
  while (await_iteration(worker) && pass_iteration(worker))
    worker->iteration += stage_of(worker)->weft_replicas;
}

/* To hand each iteration from thread to thread would only cost time. */
void weft_run_all_stages(void *argument) {
  struct worker *const first = *(struct worker **)argument;
  const struct worker *const end = first->execution->workers + first->execution->worker_count;
  uselocale(first->execution->locale);
  bool goes_on = first == first->execution->workers;
  for (long iteration = 0; goes_on; iteration++)
    for (struct worker *worker = first; worker < end; worker += stage_of(worker)->weft_replicas) {
      worker->iteration = iteration;
      goes_on = pass_iteration(worker);
    }
}
