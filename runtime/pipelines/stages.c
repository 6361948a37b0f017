/* A pipeline as a network. Iteration i is run by replica i mod n of each stage, so every process
 * knows which channel has its next token. It returns after the iteration that ends the loop, or
 * when a channel that it waits on is closed. */
#include "runtime/channels/sanitizers.h"
#include "runtime/pipelines/objects.h"
#include "runtime/pipelines/slots.h"
#include "runtime/regions/statistics.h"
#include "runtime/tasks/floating_point.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <weft/network.h>
#include <weft/processes.h>
#include <weft/region.h>
#include <weft/switches.h>

enum { WEFT_NO_ERROR_YET = INT_MIN, REPLICA_LIMIT = 64 };

/* The channels between a process and the replicas of another stage. */
struct fan {
  int count; /* of those replicas; 0 without such a link */
  weft_channel *channels[REPLICA_LIMIT];
};

struct execution {
  struct weft_slots slots;
  const char *file;
  struct worker *workers;
  int worker_count;
  locale_t locale; /* of the thread that has the loop */
  /* The last stage's: */
  int error;
  unsigned floating_point_flags;
  atomic_long finished; /* iterations, without the one that ends the loop */
};

struct worker {
  struct execution *execution;
  struct weft_process_kind kind;
  int stage, replica;
  struct fan inputs[WEFT_CLEARS_WAY], outputs[WEFT_CLEARS_WAY];
  weft_channel *clearance;
  long iteration, next_clearance;
  struct weft_slot *slot;
  bool has_granted, resumes;
};

static _Thread_local struct worker *this_worker;

static const struct weft_pipeline_stage *stage_of(const struct worker *worker) {
  return &worker->execution->slots.pipeline->weft_stages[worker->stage];
}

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

static void run_worker(void *argument) {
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
static void run_all_stages(void *argument) {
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

/* ---- The network ---- */

static bool make_workers(struct execution *execution) {
  const struct weft_pipeline *const pipeline = execution->slots.pipeline;
  for (int stage = 0; stage < pipeline->weft_stage_count; stage++)
    execution->worker_count += pipeline->weft_stages[stage].weft_replicas;
  struct worker *worker = execution->workers = calloc(execution->worker_count + 1U, sizeof *worker);
  for (int stage = 0; worker && stage < pipeline->weft_stage_count; stage++)
    for (int replica = 0; replica < pipeline->weft_stages[stage].weft_replicas; replica++)
      *worker++ = (struct worker){.execution = execution,
                                  .kind = {pipeline->weft_stages[stage].weft_name,
                                           pipeline->weft_is_serial ? run_all_stages : run_worker,
                                           sizeof worker, .weft_traits = WEFT_OWN_THREAD},
                                  .stage = stage,
                                  .replica = replica,
                                  .next_clearance = replica};
  return worker;
}

static void join_fan(struct fan *fan, const struct worker *peer, weft_channel *channel) {
  fan->count = stage_of(peer)->weft_replicas;
  fan->channels[peer->replica] = channel;
}

/* No more tokens wait in a channel than there are slots, so no write has to wait. */
static void build_network(struct execution *execution) {
  const struct weft_pipeline *const pipeline = execution->slots.pipeline;
  struct weft_process *processes[WEFT_PROCESS_LIMIT];
  for (struct worker *worker = execution->workers;
       worker < execution->workers + execution->worker_count; worker++)
    processes[worker - execution->workers] =
        weft_add_process(&worker->kind, &worker, execution->file, stage_of(worker)->weft_line);
  for (const struct weft_link *link = pipeline->weft_links;
       link < pipeline->weft_links + pipeline->weft_link_count; link++) {
    weft_channel *const channel = weft_open(link->weft_name, pipeline->weft_slot_count);
    struct worker *const writer = &execution->workers[link->weft_writer];
    struct worker *const reader = &execution->workers[link->weft_reader];
    weft_give_ports(processes[link->weft_writer], &channel, 1, WEFT_WRITE_END);
    weft_give_ports(processes[link->weft_reader], &channel, 1, WEFT_READ_END);
    if (pipeline->weft_is_serial)
      continue;
    if (link->weft_kind == WEFT_CLEARS_WAY) {
      reader->clearance = channel;
    } else {
      join_fan(&writer->outputs[link->weft_kind], reader, channel);
      join_fan(&reader->inputs[link->weft_kind], writer, channel);
    }
  }
}

static void hand_back(const struct execution *execution) {
  const struct weft_slot *const slot = weft_slot_of(&execution->slots, execution->finished);
  const struct weft_iteration *const last = &slot->iteration;
  struct weft_floating_point floating_point = weft_get_floating_point();
  floating_point.flags |= execution->floating_point_flags;
  weft_set_floating_point(floating_point);
  weft_write_back(&execution->slots, slot, NULL);
  weft_results()[0].integer = last->weft_exit;
  memcpy(&weft_results()[1], &last->weft_result, sizeof last->weft_result);
}

/* Such a signal is meant to end a call that waits, but it would come to the wrong thread. */
static bool may_be_interrupted(void) {
  static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGUSR1,  SIGUSR2,
                                SIGALRM, SIGTERM, SIGCHLD, SIGWINCH, SIGIO};
  for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++) {
    struct sigaction action;
    if (sigaction(numbers[index], NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN && !(action.sa_flags & SA_RESTART))
      return true;
  }
  return false;
}

/* A stage needs a thread of its own, which a network that runs by turns would not give it. */
static const char *prepare(struct execution *execution, struct weft_object *objects, int line,
                           char reason[WEFT_REASON_SIZE]) {
  const struct weft_pipeline *const pipeline = execution->slots.pipeline;
  char key[WEFT_KEY_SIZE];
  weft_make_key(key, pipeline->weft_name, execution->file, line);
  if (weft_is_switched_off(key, pipeline->weft_name, execution->file, line))
    return WEFT_SWITCHED_OFF;
  if (weft_is_in_network())
    return "it is inside a network or another pipeline";
  if (weft_traps(weft_get_floating_point().modes))
    return "floating-point exceptions trap";
  if (may_be_interrupted())
    return "a signal has a handler without SA_RESTART";
  if (!weft_check_objects(objects, pipeline->weft_object_count, reason))
    return reason;
  return make_workers(execution) && weft_make_slots(&execution->slots) ? NULL : WEFT_NO_MEMORY;
}

int weft_run_pipeline(const struct weft_pipeline *pipeline, struct weft_object *objects,
                      const char *weft_file, int weft_line, const char *weft_obstacle_found) {
  struct execution execution = {
      {pipeline, objects, NULL, 0}, weft_file, .locale = uselocale(NULL), .error = errno};
  char reason[WEFT_REASON_SIZE];
  const char *const obstacle =
      weft_obstacle_found ? weft_obstacle_found : prepare(&execution, objects, weft_line, reason);
  struct weft_network *network = pipeline->weft_begin(weft_file, weft_line, obstacle);
  const bool runs = !obstacle && network;
  if (runs) {
    build_network(&execution);
    weft_end_network(&network);
    hand_back(&execution);
    weft_free_slots(&execution.slots);
  } else {
    free(execution.slots.memory);
  }
  free(execution.workers);
  errno = execution.error;
  return runs;
}
