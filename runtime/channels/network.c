#include "runtime/channels/network.h"

#include "runtime/channels/courier.h"
#include "runtime/channels/ends.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/members.h"
#include "runtime/channels/overflow.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/waiting.h"
#include "runtime/profile/host.h"
#include "runtime/profile/networks.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/count.h"

#include <stdlib.h>

/* ---- Schedulers ---- */

/* Returns its block, which this thread now runs. */
static struct weft_process *make_scheduler(struct weft_place place, bool by_turns) {
  const int count = by_turns ? 1 : weft_thread_count()->threads;
  struct weft_scheduler *const scheduler =
      weft_or_die(aligned_alloc(WEFT_LINE_PAIR, sizeof *scheduler));
  *scheduler = (struct weft_scheduler){
      .block = {.scheduler = scheduler, .place = place, .beneath = weft_current},
      .lock = PTHREAD_MUTEX_INITIALIZER,
      .gate = PTHREAD_MUTEX_INITIALIZER,
      .seats = weft_or_die(aligned_alloc(WEFT_LINE_PAIR, count * sizeof *scheduler->seats)),
      .seat_count = count,
      .by_turns = by_turns,
      .wanted_workers = 1};
  for (int index = 0; index < count; index++)
    scheduler->seats[index] = (struct weft_seat){.scheduler = scheduler};
  pthread_sigmask(SIG_BLOCK, NULL, &scheduler->signal_mask);
  sched_getaffinity(0, sizeof scheduler->cores, &scheduler->cores);
  weft_handle_overflows();
  return weft_current = &scheduler->block;
}

static void free_scheduler(struct weft_scheduler *scheduler) {
  weft_current = scheduler->block.beneath;
  weft_stop_handling_overflows();
  while (scheduler->spare_processes) {
    struct weft_process *const process = scheduler->spare_processes;
    scheduler->spare_processes = process->next;
    free(process);
  }
  pthread_mutex_destroy(&scheduler->lock);
  pthread_mutex_destroy(&scheduler->gate);
  free(scheduler->block.exact_name);
  free(scheduler->seats);
  free(scheduler);
}

/* ---- Networks ---- */

/* One that a block opens, rather than a process, has nothing to do with the block's own. */
struct weft_network *weft_open_network(struct weft_tally *tally, struct weft_place place,
                                       const struct weft_deployment *deployment) {
  const bool is_inner = weft_current && !weft_current->building;
  struct weft_process *const block =
      is_inner ? weft_current : make_scheduler(place, tally->switched_off);
  struct weft_scheduler *const scheduler = block->scheduler;
  block->slow_calls++; /* a step that waits for an inner network is not timed */
  struct weft_network *const network = weft_or_die(malloc(sizeof *network));
  pthread_mutex_lock(&scheduler->lock);
  *network = (struct weft_network){.scheduler = scheduler,
                                   .block = block,
                                   .outer = block->network,
                                   .next = scheduler->networks,
                                   .tally = tally,
                                   .place = place,
                                   .deployment = deployment,
                                   .is_paused = true,
                                   .one_at_a_time =
                                       is_inner && tally->switched_off && !scheduler->by_turns};
  block->building = scheduler->networks = network;
  pthread_mutex_unlock(&scheduler->lock);
  return network;
}

struct weft_network *weft_begin_network(struct weft_region *region, const char *file, int line,
                                        const char *obstacle_found,
                                        const struct weft_deployment *deployment) {
  const int saved_errno = weft_get_errno();
  struct weft_tally *const tally = weft_or_die(weft_tally(region, file, line));
  if (obstacle_found || tally->switched_off)
    weft_count_fallback(tally, obstacle_found ? obstacle_found : WEFT_SWITCHED_OFF);
  else
    weft_count_run(tally);
  struct weft_network *const network =
      obstacle_found ? NULL : weft_open_network(tally, (struct weft_place){file, line}, deployment);
  weft_set_errno(saved_errno);
  return network;
}

int weft_is_building(void) {
  return weft_current && weft_current->building;
}

int weft_is_in_network(void) {
  return weft_current != NULL;
}

static void free_network(struct weft_network *network) {
  struct weft_scheduler *const scheduler = network->scheduler;
  pthread_mutex_lock(&scheduler->lock);
  struct weft_network **link = &scheduler->networks;
  while (*link != network)
    link = &(*link)->next;
  *link = network->next;
  network->block->building = NULL;
  weft_return_borrowed_ends(network);
  weft_free_members(network);
  pthread_mutex_unlock(&scheduler->lock);
  if (!network->outer)
    free_scheduler(scheduler);
  free(network->borrowed);
  free(network);
}

void weft_complete_network(struct weft_network *network) {
  pthread_mutex_lock(&network->scheduler->lock);
  network->is_complete = true;
  weft_close_unwanted_ends(network);
  pthread_mutex_unlock(&network->scheduler->lock);
}

void weft_finish_network(struct weft_network *network) {
  if (network->departure)
    network->departure->depart(network);
  if (network->record)
    weft_record_block(network);
  weft_complete_network(network);
  weft_await_processes(network);
  for (int index = 0; index < network->process_count; index++)
    if (network->processes[index]->has_thread)
      pthread_join(network->processes[index]->thread, NULL);
  const long long recorded = network->record ? weft_record_run(network) : 0;
  free_network(network);
  if (recorded && !weft_current)
    weft_probe_host(recorded);
}

void weft_end_network(struct weft_network **pointer) {
  struct weft_network *const network = *pointer;
  if (!network)
    return;
  const int saved_errno = weft_get_errno();
  struct weft_process *const process =
      network->outer && !network->runs_to_its_end ? network->block : NULL;
  *pointer = NULL;
  weft_finish_network(network);
  if (process && process->is_stopping) /* its processes were stopped with it, their work undone */
    weft_end_process(process);
  weft_set_errno(saved_errno);
}

const char *weft_try_network(struct weft_network **pointer) {
  struct weft_network *const network = *pointer;
  const char *const lack = weft_equip_members(network);
  if (!lack) {
    weft_end_network(pointer);
    return NULL;
  }
  *pointer = NULL;
  if (!network->tally->switched_off)
    weft_take_back_run(network->tally, lack);
  if (network->record)
    weft_record_run(network);
  free_network(network);
  return lack;
}
