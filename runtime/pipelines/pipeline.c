/* Tests what a pipeline assumes, runs it as a network, and hands its results back. */
#include "runtime/pipelines/objects.h"
#include "runtime/pipelines/stages.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/floating_point.h"

#include <errno.h>
#include <signal.h>
#include <weft/region.h>
#include <weft/switches.h>

static bool make_workers(struct execution *execution) {
  const struct weft_pipeline *const pipeline = execution->slots.pipeline;
  for (int stage = 0; stage < pipeline->weft_stage_count; stage++)
    execution->worker_count += pipeline->weft_stages[stage].weft_replicas;
  struct worker *worker = execution->workers = calloc(execution->worker_count + 1U, sizeof *worker);
  for (int stage = 0; worker && stage < pipeline->weft_stage_count; stage++)
    for (int replica = 0; replica < pipeline->weft_stages[stage].weft_replicas; replica++)
      *worker++ = (struct worker){
          .execution = execution,
          .kind = {pipeline->weft_stages[stage].weft_name,
                   pipeline->weft_is_serial ? weft_run_all_stages : weft_run_replica, sizeof worker,
                   .weft_traits = WEFT_OWN_THREAD},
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
  weft_raise_exceptions(execution->floating_point_flags);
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
