/* Three parties exchange notes with the other ranks. A worker does when a process waits at a link,
 * and between turns; the block does while no process can run; and a thread of its own does at
 * intervals, so that bytes also leave while their writer computes or blocks. */
#include "runtime/mpi/session.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/members.h"
#include "runtime/channels/network.h"
#include "runtime/channels/seats.h"
#include "runtime/channels/stalls.h"
#include "runtime/channels/workers.h"
#include "runtime/mpi/duty.h"
#include "runtime/mpi/post.h"
#include "runtime/mpi/tallies.h"
#include "runtime/threads/signals.h"
#include "runtime/threads/wait.h"

#include <stdlib.h>
#include <string.h>

/* In nanoseconds. None of them bears on a result. */
enum {
  BETWEEN_TURNS = 20000, /* the least time between exchanges that no process waits for */
  LONG_TURN = 50000,
  SHORTEST_TICK = 250000,
  LONGEST_TICK = 2000000,
  BEFORE_REPORT = 100000, /* most stalls end sooner */
};

enum { EAGER_TURNS = 32 };

/* ---- While processes run ---- */

bool weft_try_exchange(struct weft_session *session, long long interval) {
  pthread_mutex_t *const lock = &session->network->scheduler->lock;
  if (weft_nanoseconds() - session->last_exchange < interval || pthread_mutex_trylock(lock) != 0)
    return false;
  const bool has_news = weft_exchange(session);
  session->last_exchange = weft_nanoseconds();
  pthread_mutex_unlock(lock);
  return has_news;
}

/* After a long turn there may soon be another, and what short ones write should leave before it. */
static void exchange_for_process(struct weft_courier *courier, bool is_urgent) {
  struct weft_session *const session = (struct weft_session *)courier;
  const long long interval = weft_nanoseconds() - session->last_exchange;
  if (interval >= LONG_TURN)
    session->eager_turns = EAGER_TURNS;
  if (session->eager_turns > 0)
    session->eager_turns--;
  else if (!is_urgent && interval < BETWEEN_TURNS)
    return;
  const int saved_errno = weft_get_errno();
  weft_try_exchange(session, 0);
  weft_set_errno(saved_errno);
}

struct ticker {
  struct weft_session *session;
  pthread_t thread;
  atomic_uint is_over;
};

static void *tick(void *argument) {
  struct ticker *const ticker = argument;
  struct weft_scheduler *const scheduler = ticker->session->network->scheduler;
  for (long long interval = SHORTEST_TICK; !ticker->is_over;) {
    weft_sleep_at_most(&ticker->is_over, false, interval);
    interval = interval < LONGEST_TICK ? 2 * interval : LONGEST_TICK;
    weft_heed_dismissal();
    if (!weft_hold_run(scheduler))
      continue;
    if (weft_try_exchange(ticker->session, SHORTEST_TICK))
      interval = SHORTEST_TICK;
    weft_let_go_of_run(scheduler);
  }
  return NULL;
}

static void start_ticker(struct ticker *ticker) {
  const int error = weft_create_quiet_thread(&ticker->thread, NULL, tick, ticker);
  if (error)
    weft_die(ticker->session->network->place, "cannot start a thread: %s", strerror(error));
}

static void stop_ticker(struct ticker *ticker) {
  ticker->is_over = true;
  weft_wake(&ticker->is_over);
  pthread_join(ticker->thread, NULL);
}

/* ---- While none does ---- */

/* Returns when a process can go on, or all have returned. A process that is woken now is held. */
static void sit_out_stall(struct weft_session *session) {
  struct weft_network *const network = session->network;
  pthread_mutex_lock(&network->scheduler->lock);
  session->has_news_of_stall = true;
  for (long long since = weft_nanoseconds(); !network->held.first && network->live_count > 0;) {
    if (weft_exchange(session))
      since = weft_nanoseconds();
    else if (!session->has_news_of_stall || weft_nanoseconds() - since < BEFORE_REPORT)
      weft_idle(since);
    else if (!weft_wake_overslept(network->scheduler))
      weft_report_stall(session);
  }
  pthread_mutex_unlock(&network->scheduler->lock);
}

/* ---- The beginning and the end ---- */

static void add_link(struct weft_session *session, struct weft_channel *channel) {
  const int *const ranks = session->layout->ends[channel->index], own = weft_own_rank();
  if ((ranks[WEFT_READING] == own) == (ranks[WEFT_WRITING] == own))
    return;
  const enum weft_direction direction = ranks[WEFT_READING] == own ? WEFT_READING : WEFT_WRITING;
  channel->link = &session->links[session->link_count++];
  *channel->link =
      (struct weft_rank_link){channel, direction, ranks[!direction], channel->ends[direction].moved,
                              .told_capacity = channel->capacity};
}

static void begin_session(struct weft_session *session) {
  struct weft_network *const network = session->network;
  int guests = 0;
  for (int index = 0; index < network->process_count; index++) {
    network->processes[index]->is_elsewhere = session->layout->processes[index] != weft_own_rank();
    guests += !network->processes[index]->is_elsewhere;
  }
  weft_count_processes(guests);
  weft_set_aside_absent(network);
  for (int index = 0; index < network->channel_count; index++)
    add_link(session, network->channels[index]);
  network->scheduler->courier = &session->courier;
  weft_complete_network(network);
  weft_house_fibers(network);
}

static void bid_farewell(struct weft_message *notes, int rank) {
  weft_put_note(notes, WEFT_NOTE_FAREWELL, 0, 0);
  if (rank == 0)
    weft_put_tallies(notes);
  weft_send_message(rank, notes);
}

/* All bytes came before their writers' returns, so what is left can be dropped. No rank starts on
 * the next network while a message of this one is on its way there. */
static void take_leave(struct weft_session *session) {
  const int count = session->layout->rank_count;
  weft_exchange(session);
  session->peers[weft_own_rank()].has_left = true;
  for (int rank = 0; rank < count; rank++)
    if (rank != weft_own_rank())
      bid_farewell(&session->peers[rank].notes, rank);
  for (int rank = 0; rank < count; rank++)
    while (!session->peers[rank].has_left) {
      weft_await_message(rank, &session->incoming);
      if (weft_take_note(&session->incoming).kind == WEFT_NOTE_FAREWELL)
        weft_hear_farewell(session, rank);
    }
  weft_await_sends();
}

static void free_session(struct weft_session *session) {
  session->network->scheduler->courier = NULL;
  for (int rank = 0; rank < session->layout->rank_count; rank++)
    free(session->peers[rank].report.bytes);
  free(session->peers);
  free(session->links);
  free(session->events.bytes);
  free(session->incoming.bytes);
}

void weft_run_session(struct weft_network *network, const struct weft_layout *layout) {
  struct weft_session session = {
      {weft_note_event, exchange_for_process, weft_read_across, weft_write_across},
      network,
      layout,
      .links = weft_zeros_or_die(network->channel_count, sizeof *session.links),
      .peers = weft_zeros_or_die(layout->rank_count, sizeof *session.peers)};
  struct ticker ticker = {.session = &session};
  begin_session(&session);
  start_ticker(&ticker);
  while (network->live_count > 0) {
    weft_run_until_stall(network);
    sit_out_stall(&session);
  }
  stop_ticker(&ticker);
  take_leave(&session);
  free_session(&session);
}
