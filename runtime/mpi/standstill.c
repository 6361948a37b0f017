/* Finds out that no process on any rank can go on, and then lets rank 0 do as one machine would:
 * stop processes, grow a channel, or report the deadlock.
 *
 * A stalled rank reports how many messages it has sent to each peer, and received from each. Only
 * a message can wake it. The first to be woken after its report would have got one that its sender
 * has counted and it has not, so if all the counts agree, all the reports still hold. */
#include "runtime/channels/stalls.h"
#include "runtime/channels/survey.h"
#include "runtime/mpi/post.h"
#include "runtime/mpi/session.h"

#include <string.h>

struct wait {
  int process, channel, line;
  enum weft_direction direction;
  size_t size, capacity;
};

/* A report starts with a note, and the counts for each peer. Each wait is followed by its file. */
static size_t offset_of_counts(int peer) {
  return sizeof(struct weft_note) + (size_t)peer * sizeof(struct weft_traffic);
}

/* The stages of a pipeline wait in the name of the process that holds it. */
static void put_wait(struct weft_message *report, const struct weft_process *process) {
  const struct weft_end *const end = process->survey.end;
  const struct weft_process *owner = process;
  while (owner->network->outer)
    owner = weft_parent(owner);
  const struct wait wait = {owner->index,           end->channel->index,   process->awaited_at.line,
                            weft_is_write_end(end), process->awaited_size, end->channel->capacity};
  weft_put_bytes(report, &wait, sizeof wait);
  weft_put_text(report, process->awaited_at.file);
}

static void send_report(const struct weft_session *session) {
  const struct weft_network *const network = session->network;
  struct weft_message report = {0};
  weft_put_note(&report, WEFT_NOTE_STALL, 0, 0);
  for (int rank = 0; rank < session->layout->rank_count; rank++)
    weft_put_bytes(&report, &session->peers[rank].traffic, sizeof(struct weft_traffic));
  for (const struct weft_process *process = weft_list_waiting(network->scheduler, false); process;
       process = process->survey.next)
    if (process->survey.end->channel->network == network)
      put_wait(&report, process);
  weft_send_message(0, &report);
}

/* ---- On rank 0 ---- */

static struct weft_traffic traffic_of(const struct weft_session *session, int rank, int peer) {
  struct weft_traffic traffic = session->peers[peer].traffic;
  if (rank > 0)
    memcpy(&traffic, session->peers[rank].report.bytes + offset_of_counts(peer), sizeof traffic);
  return traffic;
}

static bool is_standstill(const struct weft_session *session) {
  const int count = session->layout->rank_count;
  for (int rank = 1; rank < count; rank++)
    if (session->peers[rank].report.size == 0)
      return false;
  for (int rank = 0; rank < count; rank++)
    for (int peer = 0; peer < count; peer++)
      if (traffic_of(session, rank, peer).sent != traffic_of(session, peer, rank).received)
        return false;
  return true;
}

typedef void wait_visitor(struct weft_session *session, const struct wait *wait, const char *file);

static void visit_waits(struct weft_session *session, wait_visitor *visit) {
  for (int rank = 1; rank < session->layout->rank_count; rank++) {
    struct weft_message *const report = &session->peers[rank].report;
    for (report->taken = offset_of_counts(session->layout->rank_count); weft_has_more(report);) {
      struct wait wait;
      weft_take_into(report, &wait, sizeof wait);
      visit(session, &wait, weft_take_text(report));
    }
  }
}

static void enact_wait(struct weft_session *session, const struct wait *wait, const char *file) {
  struct weft_process *const process = session->network->processes[wait->process];
  struct weft_channel *const channel = session->network->channels[wait->channel];
  channel->capacity = wait->capacity;
  channel->ends[!wait->direction].sleeper = process;
  process->awaited = &channel->ends[wait->direction];
  process->awaited_size = wait->size;
  process->awaited_at = (struct weft_place){file, wait->line};
}

static void end_wait(struct weft_session *session, const struct wait *wait, const char *file) {
  (void)file;
  struct weft_channel *const channel = session->network->channels[wait->channel];
  struct weft_peer *const peer = &session->peers[session->layout->processes[wait->process]];
  channel->ends[!wait->direction].sleeper = NULL;
  session->network->processes[wait->process]->awaited = NULL;
  if (channel->capacity != wait->capacity)
    weft_put_note(&peer->notes, WEFT_NOTE_CAPACITY, channel->index, (int64_t)channel->capacity);
}

void weft_report_stall(struct weft_session *session) {
  session->has_news_of_stall = false;
  if (weft_own_rank() > 0) {
    send_report(session);
  } else if (is_standstill(session)) {
    visit_waits(session, enact_wait);
    weft_break_standstill(session->network->scheduler);
    visit_waits(session, end_wait);
    session->has_news_of_stall = true;
  }
}
