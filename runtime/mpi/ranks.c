/* Rank 0 runs the program. When a block ends there, it sends the network to the other ranks, which
 * do nothing but wait for the next. */
#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"
#include "runtime/channels/network.h"
#include "runtime/channels/ring.h"
#include "runtime/mpi/duty.h"
#include "runtime/mpi/modules.h"
#include "runtime/mpi/post.h"
#include "runtime/mpi/replica.h"
#include "runtime/mpi/session.h"
#include "runtime/threads/wait.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/switches.h>

enum { SHOWN_OBSTACLES = 8 };

/* A network on rank 0, while its block runs. */
struct tour {
  struct weft_departure departure; /* first, so that it leads here */
  const struct weft_rank_plan *plan;
  struct weft_traveller *travellers; /* by process */
  int traveller_count;
};

static atomic_bool are_taken; /* The ranks serve one network at a time. */

/* ---- The other ranks ---- */

static void serve_network(void) {
  struct weft_message message = {0};
  weft_await_message(0, &message);
  const struct weft_replica replica = weft_take_network(&message);
  const struct weft_unloaded unloaded = weft_take_cargo(&message, replica.network);
  weft_run_session(replica.network, &replica.layout);
  weft_finish_network(replica.network);
  weft_free_unloaded(unloaded);
  weft_free_replica(replica);
  free(message.bytes);
}

/* Only a failure exits here, and the program's destructors are rank 0's business. */
static void skip_destructors(void) {
  _exit(1);
}

/* mpirun passes these signals to every rank, and the program's handlers are on rank 0. */
static _Noreturn void serve(void) {
  signal(SIGUSR1, SIG_IGN);
  signal(SIGUSR2, SIG_IGN);
  signal(SIGALRM, SIG_IGN);
  atexit(skip_destructors);
  for (;;)
    serve_network();
}

/* ---- Joining ---- */

/* After pthread_exit() in main(), MPI's threads would keep the program alive for ever. */
static void dismiss_ranks(void *unused) {
  (void)unused;
  for (const long long since = weft_nanoseconds();
       weft_rank_count() > 1 && atomic_exchange(&are_taken, true);)
    weft_idle(since);
  weft_close_post();
}

static void leave_at_the_end(void) {
  pthread_key_t key;
  if (pthread_key_create(&key, dismiss_ranks) == 0)
    pthread_setspecific(key, &are_taken);
  atexit(weft_leave_ranks);
  at_quick_exit(weft_leave_ranks);
}

void weft_join_ranks(const struct weft_transport *transport) {
  static atomic_bool has_joined;
  if (atomic_exchange(&has_joined, true))
    return;
  const int saved_errno = weft_get_errno();
  weft_list_modules();
  weft_open_post(transport);
  if (weft_own_rank() > 0)
    serve();
  leave_at_the_end();
  weft_set_errno(saved_errno);
}

/* ---- Leaving rank 0 ---- */

static void tell_obstacle(struct weft_place place, const char *subject, const char *obstacle) {
  static atomic_int count;
  if (weft_are_statistics_on() && count++ < SHOWN_OBSTACLES)
    dprintf(STDERR_FILENO, "weft: %s:%d: %s stayed on rank 0 (%s)\n", place.file, place.line,
            subject, obstacle);
}

static struct weft_traveller *traveller_at(struct tour *tour, int index) {
  for (; tour->traveller_count <= index; tour->traveller_count++) {
    tour->travellers =
        weft_make_room(tour->travellers, tour->traveller_count, sizeof *tour->travellers);
    tour->travellers[tour->traveller_count] = (struct weft_traveller){0};
  }
  return &tour->travellers[index];
}

static void check_luggage(struct weft_memory *memory, const struct weft_process *process,
                          struct weft_traveller *traveller) {
  if (traveller->luggage_count == 0)
    return;
  struct weft_cargo trial = {.memory = memory};
  const char *const obstacle = weft_trace_luggage(&trial, process, traveller);
  weft_free_cargo(&trial);
  if (!obstacle)
    return;
  tell_obstacle(process->place, weft_process_label(process).text, obstacle);
  traveller->luggage_count = 0;
}

static void send_network(const struct tour *tour, const struct weft_network *network,
                         const struct weft_layout *layout, struct weft_memory *memory, int rank) {
  struct weft_message message = {0};
  struct weft_cargo cargo = {.memory = memory};
  for (int index = 0; index < network->process_count; index++)
    if (layout->processes[index] == rank)
      weft_trace_luggage(&cargo, network->processes[index], &tour->travellers[index]);
  weft_put_network(&message, network, layout, rank);
  weft_put_cargo(&message, &cargo);
  weft_free_cargo(&cargo);
  weft_send_message(rank, &message);
  weft_await_sends();
}

static void run_on_ranks(struct tour *tour, struct weft_network *network) {
  struct weft_memory memory = {0};
  for (int index = 0; index < network->process_count; index++)
    check_luggage(&memory, network->processes[index], traveller_at(tour, index));
  const struct weft_layout layout =
      weft_partition(network, tour->travellers, tour->plan, weft_rank_count());
  for (int index = 0; index < network->channel_count; index++)
    weft_raise_capacity(network->channels[index], 1); /* so that all ranks start alike */
  for (int rank = 1; rank < layout.rank_count; rank++)
    send_network(tour, network, &layout, &memory, rank);
  weft_close_memory(&memory);
  if (layout.rank_count > 1)
    weft_run_session(network, &layout);
  else
    weft_count_processes(network->process_count);
  weft_free_layout(layout);
}

static const char *obstacle_of(const struct weft_network *network) {
  if (network->scheduler->by_turns)
    return WEFT_SWITCHED_OFF;
  if (network->outer)
    return "it lies inside a process";
  if (network->housed_count > 0)
    return "its block waited on a channel";
  for (int index = 0; index < network->channel_count; index++)
    for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
      if (network->channels[index]->ends[direction].window)
        return "its block holds a window";
  return NULL;
}

/* False if it stays. */
static bool try_to_leave(struct tour *tour, struct weft_network *network) {
  if (tour->traveller_count == 0 || weft_rank_count() == 1)
    return false;
  const char *obstacle = obstacle_of(network);
  if (!obstacle && atomic_exchange(&are_taken, true))
    obstacle = "another network had the ranks";
  if (obstacle) {
    tell_obstacle(network->place, "the network", obstacle);
    return false;
  }
  run_on_ranks(tour, network);
  are_taken = false;
  return true;
}

static void depart(struct weft_network *network) {
  struct tour *const tour = (struct tour *)network->departure;
  if (!try_to_leave(tour, network))
    weft_count_processes(network->process_count);
  for (int index = 0; index < tour->traveller_count; index++)
    free(tour->travellers[index].luggage);
  free(tour->travellers);
  free(tour);
}

/* ---- While the block runs ---- */

struct weft_network *weft_spread_network(struct weft_network *network,
                                         const struct weft_rank_plan *plan) {
  if (!network)
    return NULL;
  struct tour *const tour = weft_zeros_or_die(1, sizeof *tour);
  *tour = (struct tour){.departure = {depart}, .plan = plan};
  network->departure = &tour->departure;
  return network;
}

void weft_give_luggage(struct weft_process *process, const struct weft_luggage *luggage, int count,
                       double weight) {
  if (!process->network->departure)
    return;
  struct weft_traveller *const traveller =
      traveller_at((struct tour *)process->network->departure, process->index);
  traveller->weight = weight;
  for (int index = 0; index < count; index++) {
    traveller->luggage =
        weft_make_room(traveller->luggage, traveller->luggage_count, sizeof *luggage);
    traveller->luggage[traveller->luggage_count++] = luggage[index];
  }
}
